import type { Block, Button, Card, Field, FoldBlock, InputBlock, Menu, TableBlock } from '../card.js';
import { platformLimitsWording } from '../wording/platform-limits.js';
import { clip } from './card-texts.js';
import { fitCard, type Images } from './fit-card.js';
import { changeText, fieldText, inert, plainText, stepsText, tableText } from './plain-text.js';

type Element = { readonly tag: string } & Readonly<Record<string, unknown>>;

/** The name under which a form's text comes back. */
export const inputName = 'text';

/** Feishu allows 30 KB, counted on the request, where the card is a string inside JSON. */
const mostBytes = 28_000;
const mostElements = 200;
/** Five are documented, but cards with four are reported to fail. */
const mostTables = 3;
const longestLabel = 100;

const colours: Record<Card['tone'], string> = {
  answer: 'blue',
  progress: 'grey',
  question: 'wathet',
  warning: 'orange',
  plain: 'default',
};

/** A card's JSON 2.0. Its words go in `plain_text` elements, in which Feishu parses nothing. */
export function feishuCard(card: Card, images: Images): string {
  return fitCard(
    card,
    (fitted) => JSON.stringify(cardJson(fitted, images)),
    (json) => Buffer.byteLength(JSON.stringify(json)) <= mostBytes && json.split('{"tag":').length - 1 <= mostElements,
  );
}

/** The content of a text message that says what the card says. */
export function feishuText(card: Card): string {
  return JSON.stringify({ text: inert(plainText(card)) });
}

function cardJson(card: Card, images: Images): object {
  const tables = card.blocks.filter((block) => block.kind === 'table').slice(0, mostTables);
  const elements = card.blocks.flatMap((block) =>
    block.kind === 'table' && !tables.includes(block)
      ? [...paragraph(tableText(block)), ...note(block.caption)]
      : blockElements(block, card, images),
  );
  return {
    schema: '2.0',
    config: {
      update_multi: true,
      width_mode: 'fill',
      enable_forward: !card.restricted,
      summary: { content: inert(card.summary) },
    },
    header: card.title?.trim() ? { title: words(card.title), template: colours[card.tone] } : undefined,
    body: { elements: elements.length > 0 ? elements : paragraph(card.summary.trim() || '…') },
  };
}

function blockElements(block: Block, card: Card, images: Images): Element[] {
  switch (block.kind) {
    case 'headline':
      return [
        ...note(block.label),
        ...paragraph(block.value, { text_size: 'heading-1' }),
        ...paragraph(changeText(block)),
      ];
    case 'text':
      return paragraph(block.text);
    case 'fields':
      return fields(block.fields);
    case 'steps':
      return paragraph(stepsText(block.steps));
    case 'link':
      return [
        {
          tag: 'button',
          text: label(block.label),
          type: 'primary',
          behaviors: [{ type: 'open_url', default_url: block.url }],
        },
      ];
    case 'code':
      return code(block.code);
    case 'chart': {
      const key = images.get(block.spec);
      if (!key) return note(platformLimitsWording[card.language].noChart);
      return [{ tag: 'img', img_key: key, alt: label(block.alt), scale_type: 'fit_horizontal', preview: true }];
    }
    case 'table':
      return [...table(block), ...note(block.caption)];
    case 'notes':
      return note(block.notes.join('\n'));
    case 'fold':
      return fold(block);
    case 'controls':
      return controls(block.controls);
    case 'input':
      return [form(block)];
  }
}

function fields(items: readonly Field[]): Element[] {
  // Side by side, each field costs seven of the card's elements.
  if (items.length > 10) return paragraph(items.map(fieldText).join('\n'));
  return items.map((field) => ({
    tag: 'column_set',
    columns: [
      { tag: 'column', width: 'weighted', weight: 1, elements: paragraph(field.label, { text_color: 'grey' }) },
      { tag: 'column', width: 'weighted', weight: 3, elements: paragraph(field.text) },
    ],
  }));
}

/** A fence has no escapes, so code that could close it or pass for a tag goes unhighlighted. */
function code(text: string = ''): Element[] {
  if (!text.trim() || /```|<\/?[a-z]/i.test(text)) return paragraph(text);
  return [{ tag: 'markdown', content: `\`\`\`sql\n${text}\n\`\`\`` }];
}

function table({ columns, rows }: TableBlock): Element[] {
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

function fold(block: FoldBlock): Element[] {
  const elements = [...fields(block.fields), ...code(block.code)];
  if (elements.length === 0) return [];
  return [
    {
      tag: 'collapsible_panel',
      expanded: false,
      header: {
        title: label(block.title),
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

function controls(items: readonly (Button | Menu)[]): Element[] {
  if (items.length === 0) return [];
  const columns = items.map((item) => ({
    tag: 'column',
    width: 'auto',
    elements: [item.kind === 'menu' ? menu(item) : button(item)],
  }));
  return [{ tag: 'column_set', flex_mode: 'flow', horizontal_spacing: '8px', columns }];
}

function button({ label: text, value, style }: Button): Element {
  return {
    tag: 'button',
    text: label(text),
    type: style === 'primary' ? 'primary_filled' : (style ?? 'default'),
    behaviors: [{ type: 'callback', value: { value } }],
  };
}

function menu(item: Menu): Element {
  return {
    tag: 'select_static',
    placeholder: label(item.label),
    options: item.options.map((option) => ({ text: label(option.label), value: option.value })),
    behaviors: [{ type: 'callback', value: { menu: true } }],
  };
}

function form({ placeholder, submit }: InputBlock): Element {
  return {
    tag: 'form',
    name: 'form',
    elements: [
      {
        tag: 'input',
        name: inputName,
        placeholder: label(placeholder),
        required: true,
        max_length: 1000,
        width: 'fill',
      },
      { ...button(submit), name: 'submit', form_action_type: 'submit' },
    ],
  };
}

function note(text: string = ''): Element[] {
  return paragraph(text, { text_size: 'notation', text_color: 'grey' });
}

function paragraph(text: string, style: Readonly<Record<string, string>> = {}): Element[] {
  return text.trim() ? [{ tag: 'div', text: { ...words(text), ...style } }] : [];
}

function label(text: string): Element {
  return words(clip(text.trim(), longestLabel) || '…');
}

function words(content: string): Element {
  return { tag: 'plain_text', content };
}
