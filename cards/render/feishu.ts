import type {
  Card,
  CardBlock,
  CardButton,
  CardField,
  CardMenu,
  CollapsibleBlock,
  InputBlock,
  TableBlock,
} from '../card.js';
import { platformLimitWords } from '../wording/platform-limits.js';
import { clipText } from './card-texts.js';
import { type ChartImageIds, fitCard } from './fit-card.js';
import {
  fieldText,
  headlineChangeText,
  judgeChange,
  neutralizeMarkup,
  renderPlainText,
  stepsText,
  tableText,
} from './plain-text.js';

type FeishuCardElement = { readonly tag: string } & Readonly<Record<string, unknown>>;

/** The name under which a form's text comes back. */
export const feishuInputName = 'text';

/** Feishu allows 30 KB, counted on the request, where the card is a string inside JSON. */
const maxBytes = 28_000;
const maxElements = 200;
/** Feishu documents a limit of five tables, but cards with four are reported to fail. */
const maxTables = 3;
const maxLabelLength = 100;

const changeStyles = { good: { text_color: 'green' }, bad: { text_color: 'red' }, unjudged: {} };

const headerColours: Record<Card['tone'], string> = {
  answer: 'blue',
  progress: 'grey',
  question: 'wathet',
  warning: 'orange',
  plain: 'default',
};

/** Renders Feishu card JSON 2.0. Text goes in `plain_text` elements, where Feishu parses no markup. */
export function renderFeishuCard(card: Card, images: ChartImageIds): string {
  return fitCard(
    card,
    (fitted) => JSON.stringify(cardJson(fitted, images)),
    (json) => Buffer.byteLength(JSON.stringify(json)) <= maxBytes && json.split('{"tag":').length - 1 <= maxElements,
  );
}

/** Renders the card as the content of a plain text message. */
export function renderFeishuText(card: Card): string {
  return JSON.stringify({ text: neutralizeMarkup(renderPlainText(card)) });
}

function cardJson(card: Card, images: ChartImageIds): object {
  const tables = card.blocks.filter((block) => block.kind === 'table').slice(0, maxTables);
  const elements = card.blocks.flatMap((block) =>
    block.kind === 'table' && !tables.includes(block)
      ? [...paragraphElements(tableText(block)), ...noteElements(block.caption)]
      : blockElements(block, card, images),
  );
  return {
    schema: '2.0',
    config: {
      update_multi: true,
      width_mode: 'fill',
      enable_forward: !card.restricted,
      summary: { content: neutralizeMarkup(card.summary) },
    },
    header: card.title?.trim()
      ? { title: plainTextElement(card.title), template: headerColours[card.tone] }
      : undefined,
    body: { elements: elements.length > 0 ? elements : paragraphElements(card.summary.trim() || '…') },
  };
}

function blockElements(block: CardBlock, card: Card, images: ChartImageIds): FeishuCardElement[] {
  switch (block.kind) {
    case 'headline':
      return [
        ...noteElements(block.label),
        ...paragraphElements(block.value, { text_size: 'heading-1' }),
        ...paragraphElements(headlineChangeText(block), changeStyles[judgeChange(block) ?? 'unjudged']),
      ];
    case 'text':
      return paragraphElements(block.text);
    case 'fields':
      return fieldElements(block.fields);
    case 'steps':
      return paragraphElements(stepsText(block.steps));
    case 'link':
      return [
        {
          tag: 'button',
          text: labelElement(block.label),
          type: 'primary',
          behaviors: [{ type: 'open_url', default_url: block.url }],
        },
      ];
    case 'code':
      return codeElements(block.code);
    case 'chart': {
      const key = images.get(block.spec);
      if (!key) return noteElements(platformLimitWords[card.language].noChart);
      return [{ tag: 'img', img_key: key, alt: labelElement(block.alt), scale_type: 'fit_horizontal', preview: true }];
    }
    case 'table':
      return [...tableElements(block), ...noteElements(block.caption)];
    case 'notes':
      return noteElements(block.notes.join('\n'));
    case 'collapsible':
      return collapsibleElements(block);
    case 'controls':
      return controlElements(block.controls);
    case 'input':
      return [formElement(block)];
  }
}

function fieldElements(items: readonly CardField[]): FeishuCardElement[] {
  // In the two-column layout each field uses seven elements of the card's limit, so a long list is rendered as text.
  if (items.length > 10) return paragraphElements(items.map(fieldText).join('\n'));
  return items.map((field) => ({
    tag: 'column_set',
    columns: [
      { tag: 'column', width: 'weighted', weight: 1, elements: paragraphElements(field.label, { text_color: 'grey' }) },
      { tag: 'column', width: 'weighted', weight: 3, elements: paragraphElements(field.text) },
    ],
  }));
}

/**
 * A Markdown code fence has no escaping. Code that could close the fence or look like a tag is rendered as plain text.
 */
function codeElements(text: string = ''): FeishuCardElement[] {
  if (!text.trim() || /```|<\/?[a-z]/i.test(text)) return paragraphElements(text);
  return [{ tag: 'markdown', content: `\`\`\`sql\n${text}\n\`\`\`` }];
}

function tableElements({ columns, rows }: TableBlock): FeishuCardElement[] {
  if (columns.length === 0) return [];
  return [
    {
      tag: 'table',
      page_size: 10,
      row_height: 'low',
      header_style: { background_style: 'grey', bold: true },
      columns: columns.map((column, index) => ({
        name: `c${index}`,
        display_name: column.label || ' ',
        data_type: 'text',
        horizontal_align: column.align,
      })),
      rows: rows.map((row) => Object.fromEntries(row.map((cell, index) => [`c${index}`, cell]))),
    },
  ];
}

function collapsibleElements(block: CollapsibleBlock): FeishuCardElement[] {
  const elements = [...fieldElements(block.fields), ...codeElements(block.code)];
  if (elements.length === 0) return [];
  return [
    {
      tag: 'collapsible_panel',
      expanded: false,
      header: {
        title: labelElement(block.title),
        icon: { tag: 'standard_icon', token: 'down-small-ccm_outlined', size: '16px 16px' },
        icon_position: 'right',
        icon_expanded_angle: -180,
      },
      border: { color: 'grey', corner_radius: '5px' },
      padding: '8px 8px 8px 8px',
      elements,
    },
  ];
}

function controlElements(items: readonly (CardButton | CardMenu)[]): FeishuCardElement[] {
  if (items.length === 0) return [];
  const columns = items.map((item) => ({
    tag: 'column',
    width: 'auto',
    elements: [item.kind === 'menu' ? menuElement(item) : buttonElement(item)],
  }));
  return [{ tag: 'column_set', flex_mode: 'flow', horizontal_spacing: '8px', columns }];
}

function buttonElement({ label: text, value, style }: CardButton): FeishuCardElement {
  return {
    tag: 'button',
    text: labelElement(text),
    type: style === 'primary' ? 'primary_filled' : (style ?? 'default'),
    behaviors: [{ type: 'callback', value: { value } }],
  };
}

function menuElement(item: CardMenu): FeishuCardElement {
  return {
    tag: 'select_static',
    placeholder: labelElement(item.label),
    options: item.options.map((option) => ({ text: labelElement(option.label), value: option.value })),
    behaviors: [{ type: 'callback', value: { menu: true } }],
  };
}

function formElement({ placeholder, submit }: InputBlock): FeishuCardElement {
  return {
    tag: 'form',
    name: 'form',
    elements: [
      {
        tag: 'input',
        name: feishuInputName,
        placeholder: labelElement(placeholder),
        required: true,
        max_length: 1000,
        width: 'fill',
      },
      { ...buttonElement(submit), name: 'submit', form_action_type: 'submit' },
    ],
  };
}

function noteElements(text: string = ''): FeishuCardElement[] {
  return paragraphElements(text, { text_size: 'notation', text_color: 'grey' });
}

function paragraphElements(text: string, style: Readonly<Record<string, string>> = {}): FeishuCardElement[] {
  return text.trim() ? [{ tag: 'div', text: { ...plainTextElement(text), ...style } }] : [];
}

function labelElement(text: string): FeishuCardElement {
  return plainTextElement(clipText(text.trim(), maxLabelLength) || '…');
}

function plainTextElement(content: string): FeishuCardElement {
  return { tag: 'plain_text', content };
}
