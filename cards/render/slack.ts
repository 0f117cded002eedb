import type { types } from '@slack/bolt';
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
import { type ChartImageIds, fitCard } from './fit-card.js';
import {
  fieldText,
  headlineChangeText,
  neutralizeMarkup,
  renderPlainText,
  stepsText,
  tableText,
} from './plain-text.js';
import { escapeAndSplit, escapeSlack, slackPlainText, slackPreformatted, slackRichText } from './slack-text.js';

export interface RenderedSlackMessage {
  /** Shown in notifications, and as the message itself when there are no blocks. */
  readonly text: string;
  readonly blocks: types.KnownBlock[];
}

/** The action id of the text field. Its block id is the submit button's value, so that pressing Enter also submits. */
export const slackInputActionId = 'input';
export const slackSubmitActionId = 'submit';

const maxBlocks = 50;
const maxContainerChildren = 10;
/** Slack is reported to fail with `msg_blocks_too_long` at about 13,000 characters. */
const maxCharacters = 12_000;
const maxSectionLength = 3_000;
const maxFieldLength = 2_000;
const maxTextLength = 4_000;

export function renderSlackMessage(card: Card, images: ChartImageIds): RenderedSlackMessage {
  return fitCard(card, (fitted) => buildMessage(fitted, images), fitsSlackLimits);
}

/** Renders the card as a plain text message without blocks. */
export function renderSlackText(card: Card): RenderedSlackMessage {
  const encode = (text: string): string => escapeSlack(neutralizeMarkup(text));
  return { text: encode(renderPlainText(card, (text) => encode(text).length <= maxTextLength)), blocks: [] };
}

function fitsSlackLimits({ blocks }: RenderedSlackMessage): boolean {
  const childCounts = blocks.map((block) => (block.type === 'container' ? block.child_blocks.length : 0));
  return (
    childCounts.reduce((sum, count) => sum + count, blocks.length) <= maxBlocks &&
    childCounts.every((count) => count <= maxContainerChildren) &&
    JSON.stringify(blocks).length <= maxCharacters
  );
}

function buildMessage(card: Card, images: ChartImageIds): RenderedSlackMessage {
  const summary = card.summary.trim() || '…';
  // Slack allows one table per message. Further tables are rendered as preformatted text.
  const firstTable = card.blocks.find((block) => block.kind === 'table');
  const blocks = [
    ...slackRichText({ bold: card.title ? `${card.tone === 'warning' ? '⚠️ ' : ''}${card.title}` : '' }),
    ...card.blocks.flatMap((block) =>
      block.kind === 'table' && block !== firstTable
        ? [...slackPreformatted(tableText(block)), ...noteBlocks(block.caption)]
        : renderBlock(block, card, images),
    ),
  ];
  return { text: escapeSlack(neutralizeMarkup(summary)), blocks: blocks.length > 0 ? blocks : slackRichText(summary) };
}

function renderBlock(block: CardBlock, card: Card, images: ChartImageIds): types.KnownBlock[] {
  switch (block.kind) {
    case 'headline':
      return [
        ...noteBlocks(block.label),
        { type: 'header', text: slackPlainText(block.value, 150) },
        ...slackRichText(headlineChangeText(block)),
      ];
    case 'text':
      return slackRichText(block.text);
    case 'fields':
      return slackRichText(
        ...block.fields.flatMap(({ label, text }, index) => [{ bold: `${index ? '\n' : ''}${label}: ` }, text]),
      );
    case 'steps':
      return slackRichText(stepsText(block.steps));
    case 'link': {
      const text = `<${escapeSlack(block.url)}|${escapeSlack(block.label)}>`;
      return [{ type: 'section', text: { type: 'mrkdwn', text, verbatim: true } }];
    }
    case 'code':
      return slackPreformatted(block.code);
    case 'chart': {
      const id = images.get(block.spec);
      if (!id) return noteBlocks(platformLimitWords[card.language].noChart);
      return [{ type: 'image', slack_file: { id }, alt_text: slackPlainText(block.alt, 2_000).text }];
    }
    case 'table':
      return [...tableBlocks(block), ...noteBlocks(block.caption)];
    case 'notes':
      return noteBlocks(block.notes.join('\n'));
    case 'collapsible':
      return collapsibleBlocks(block);
    case 'controls':
      return block.controls.length > 0 ? [{ type: 'actions', elements: block.controls.map(controlElement) }] : [];
    case 'input':
      return inputBlocks(block);
  }
}

function tableBlocks({ columns, rows }: TableBlock): types.TableBlock[] {
  if (columns.length === 0) return [];
  // A cell cannot be empty.
  const cell = (text: string): types.RawTextElement => ({ type: 'raw_text', text: text || '\u00a0' });
  return [
    {
      type: 'table',
      column_settings: columns.map(({ align }) => ({ align, is_wrapped: align === 'left' })),
      rows: [
        columns.map(({ label }) => slackRichText({ bold: label })[0] ?? cell('')),
        ...rows.map((row) => row.map(cell)),
      ],
    },
  ];
}

/** Uses only sections. Containers are reported to reject rich text, although the documentation allows it. */
function collapsibleBlocks({ title, fields, code = '' }: CollapsibleBlock): types.ContainerBlock[] {
  const children = [...fieldSections(fields), ...codeSections(code)];
  if (children.length === 0) return [];
  return [
    {
      type: 'container',
      title: slackPlainText(title, 150),
      is_collapsible: true,
      default_collapsed: true,
      child_blocks: children,
    },
  ];
}

function fieldSections(fields: readonly CardField[]): types.SectionBlock[] {
  if (fields.some((field) => escapeSlack(field.text).length >= maxFieldLength)) {
    return textSections(fields.map(fieldText).join('\n'));
  }
  const cells = fields.flatMap(({ label, text }) => [boldLabel(label), slackPlainText(text, maxFieldLength)]);
  return Array.from({ length: Math.ceil(cells.length / 10) }, (_unused, index) => ({
    type: 'section',
    fields: cells.slice(index * 10, index * 10 + 10),
  }));
}

/** mrkdwn cannot escape its formatting marks, so only a label made of letters and digits is set in bold. */
function boldLabel(label: string): types.TextObject {
  return /^[\p{L}\p{N}]+( [\p{L}\p{N}]+)*$/u.test(label)
    ? { type: 'mrkdwn', text: `*${label}*`, verbatim: true }
    : slackPlainText(label, maxFieldLength);
}

function codeSections(code: string): types.SectionBlock[] {
  if (code.includes('```')) return textSections(code);
  return escapeAndSplit(code, maxSectionLength - 8).map((piece) => ({
    type: 'section',
    text: { type: 'mrkdwn', text: `\`\`\`\n${piece}\n\`\`\``, verbatim: true },
  }));
}

function controlElement(item: CardButton | CardMenu, index: number): types.Button | types.StaticSelect {
  if (item.kind === 'button') return buttonElement(item, `control${index}`);
  return {
    type: 'static_select',
    action_id: `control${index}`,
    placeholder: slackPlainText(item.label, 150),
    options: item.options.map(({ label, value }) => ({ text: slackPlainText(label, 75), value })),
  };
}

function buttonElement({ label, value, style }: CardButton, actionId: string): types.Button {
  return { type: 'button', action_id: actionId, text: slackPlainText(label, 75), value, style };
}

function inputBlocks({ placeholder, submit }: InputBlock): types.KnownBlock[] {
  return [
    {
      type: 'input',
      block_id: submit.value,
      dispatch_action: true,
      label: slackPlainText(placeholder, 2_000),
      element: { type: 'plain_text_input', action_id: slackInputActionId, max_length: 1_000 },
    },
    { type: 'actions', elements: [buttonElement(submit, slackSubmitActionId)] },
  ];
}

function textSections(text: string): types.SectionBlock[] {
  return plainTextElements(text).map((piece) => ({ type: 'section', text: piece }));
}

function noteBlocks(text: string = ''): types.ContextBlock[] {
  return plainTextElements(text).map((piece) => ({ type: 'context', elements: [piece] }));
}

function plainTextElements(text: string): types.PlainTextElement[] {
  return escapeAndSplit(text, maxSectionLength).map((piece) => ({ type: 'plain_text', text: piece, emoji: false }));
}
