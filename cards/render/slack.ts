import type { types } from '@slack/bolt';
import type { Block, Button, Card, Field, FoldBlock, InputBlock, Menu, TableBlock } from '../card.js';
import { platformLimitsWording } from '../wording/platform-limits.js';
import { fitCard, type Images } from './fit-card.js';
import { changeText, fieldText, inert, plainText, stepsText, tableText } from './plain-text.js';
import { escapedPieces, escapeSlack, plain, preformatted, richText } from './slack-text.js';

export interface SlackMessage {
  /** Shown in notifications, and as the message itself when there are no blocks. */
  readonly text: string;
  readonly blocks: types.KnownBlock[];
}

/** The text field's action id. Its block's id is its button's value, so that Enter submits it too. */
export const inputAction = 'input';
export const submitAction = 'submit';

const mostBlocks = 50;
const mostFolded = 10;
/** `msg_blocks_too_long` is reported near 13,000. */
const mostCharacters = 12_000;
const longestSection = 3_000;
const longestField = 2_000;
const longestText = 4_000;

export function slackMessage(card: Card, images: Images): SlackMessage {
  return fitCard(card, (fitted) => message(fitted, images), fits);
}

/** A message without blocks that says what the card says. */
export function slackText(card: Card): SlackMessage {
  const encode = (text: string): string => escapeSlack(inert(text));
  return { text: encode(plainText(card, (text) => encode(text).length <= longestText)), blocks: [] };
}

function fits({ blocks }: SlackMessage): boolean {
  const folded = blocks.map((block) => (block.type === 'container' ? block.child_blocks.length : 0));
  return (
    folded.reduce((sum, count) => sum + count, blocks.length) <= mostBlocks &&
    folded.every((count) => count <= mostFolded) &&
    JSON.stringify(blocks).length <= mostCharacters
  );
}

function message(card: Card, images: Images): SlackMessage {
  const summary = card.summary.trim() || '…';
  // A message holds one table.
  const native = card.blocks.find((block) => block.kind === 'table');
  const blocks = [
    ...richText({ bold: card.title ? `${card.tone === 'warning' ? '⚠️ ' : ''}${card.title}` : '' }),
    ...card.blocks.flatMap((block) =>
      block.kind === 'table' && block !== native
        ? [...preformatted(tableText(block)), ...note(block.caption)]
        : blocksOf(block, card, images),
    ),
  ];
  return { text: escapeSlack(inert(summary)), blocks: blocks.length > 0 ? blocks : richText(summary) };
}

function blocksOf(block: Block, card: Card, images: Images): types.KnownBlock[] {
  switch (block.kind) {
    case 'headline':
      return [...note(block.label), { type: 'header', text: plain(block.value, 150) }, ...richText(changeText(block))];
    case 'text':
      return richText(block.text);
    case 'fields':
      return richText(
        ...block.fields.flatMap(({ label, text }, index) => [{ bold: `${index ? '\n' : ''}${label}: ` }, text]),
      );
    case 'steps':
      return richText(stepsText(block.steps));
    case 'link':
      return [{ type: 'section', text: { type: 'mrkdwn', text: `<${block.url}|${block.label}>`, verbatim: true } }];
    case 'code':
      return preformatted(block.code);
    case 'chart': {
      const id = images.get(block.spec);
      if (!id) return note(platformLimitsWording[card.language].noChart);
      return [{ type: 'image', slack_file: { id }, alt_text: plain(block.alt, 2_000).text }];
    }
    case 'table':
      return [...table(block), ...note(block.caption)];
    case 'notes':
      return note(block.notes.join('\n'));
    case 'fold':
      return fold(block);
    case 'controls':
      return block.controls.length > 0 ? [{ type: 'actions', elements: block.controls.map(control) }] : [];
    case 'input':
      return input(block);
  }
}

function table({ columns, rows }: TableBlock): types.TableBlock[] {
  if (columns.length === 0) return [];
  // A cell cannot be empty.
  const cell = (text: string): types.RawTextElement => ({ type: 'raw_text', text: text || '\u00a0' });
  return [
    {
      type: 'table',
      column_settings: columns.map(({ align }) => ({ align, is_wrapped: align === 'left' })),
      rows: [columns.map(({ label }) => richText({ bold: label })[0] ?? cell('')), ...rows.map((row) => row.map(cell))],
    },
  ];
}

/** Made of sections only: containers are reported to refuse rich text, though it is documented. */
function fold({ title, fields, code = '' }: FoldBlock): types.ContainerBlock[] {
  const children = [...foldedFields(fields), ...foldedCode(code)];
  if (children.length === 0) return [];
  return [
    {
      type: 'container',
      title: plain(title, 150),
      is_collapsible: true,
      default_collapsed: true,
      child_blocks: children,
    },
  ];
}

function foldedFields(fields: readonly Field[]): types.SectionBlock[] {
  if (fields.some((field) => escapeSlack(field.text).length >= longestField)) {
    return sections(fields.map(fieldText).join('\n'));
  }
  const cells = fields.flatMap(({ label, text }) => [boldLabel(label), plain(text, longestField)]);
  return Array.from({ length: Math.ceil(cells.length / 10) }, (_unused, index) => ({
    type: 'section',
    fields: cells.slice(index * 10, index * 10 + 10),
  }));
}

/** mrkdwn has no escape for its own marks, so it gets only words. */
function boldLabel(label: string): types.TextObject {
  return /^[\p{L}\p{N}]+( [\p{L}\p{N}]+)*$/u.test(label)
    ? { type: 'mrkdwn', text: `*${label}*`, verbatim: true }
    : plain(label, longestField);
}

function foldedCode(code: string): types.SectionBlock[] {
  if (code.includes('```')) return sections(code);
  return escapedPieces(code, longestSection - 8).map((piece) => ({
    type: 'section',
    text: { type: 'mrkdwn', text: `\`\`\`\n${piece}\n\`\`\``, verbatim: true },
  }));
}

function control(item: Button | Menu, index: number): types.Button | types.StaticSelect {
  if (item.kind === 'button') return button(item, `control${index}`);
  return {
    type: 'static_select',
    action_id: `control${index}`,
    placeholder: plain(item.label, 150),
    options: item.options.map(({ label, value }) => ({ text: plain(label, 75), value })),
  };
}

function button({ label, value, style }: Button, actionId: string): types.Button {
  return { type: 'button', action_id: actionId, text: plain(label, 75), value, style };
}

function input({ placeholder, submit }: InputBlock): types.KnownBlock[] {
  return [
    {
      type: 'input',
      block_id: submit.value,
      dispatch_action: true,
      label: plain(placeholder, 2_000),
      element: { type: 'plain_text_input', action_id: inputAction, max_length: 1_000 },
    },
    { type: 'actions', elements: [button(submit, submitAction)] },
  ];
}

function sections(text: string): types.SectionBlock[] {
  return plainPieces(text).map((piece) => ({ type: 'section', text: piece }));
}

function note(text: string = ''): types.ContextBlock[] {
  return plainPieces(text).map((piece) => ({ type: 'context', elements: [piece] }));
}

function plainPieces(text: string): types.PlainTextElement[] {
  return escapedPieces(text, longestSection).map((piece) => ({ type: 'plain_text', text: piece, emoji: false }));
}
