import { expect, it } from 'vitest';
import type { CardBlock } from '../../../cards/card.js';
import { renderTerminal } from '../../../cards/render/terminal.js';

const render = (...blocks: CardBlock[]) =>
  renderTerminal({ language: 'en', tone: 'answer', summary: '', restricted: false, blocks });
const columns = [
  { label: '区域', align: 'left' },
  { label: 'Revenue', align: 'right' },
] as const;

it('lines up Chinese and Latin cells under the headline', () => {
  const headline: CardBlock = {
    kind: 'headline',
    label: 'Revenue',
    value: '1,205',
    change: { text: '+5%', direction: 'up' },
  };
  const table: CardBlock = {
    kind: 'table',
    columns,
    rows: [
      ['华东地区', '1,200'],
      ['North', '5'],
    ],
    caption: 'First 2',
  };
  expect(render(headline, table).split('\n')).toEqual([
    'Revenue',
    '1,205  ▲ +5%',
    '',
    '区域      Revenue',
    '--------  -------',
    '华东地区    1,200',
    'North           5',
    'First 2',
  ]);
});

it('cuts long text but never a figure', () => {
  const figure = '9'.repeat(60);
  expect(render({ kind: 'table', columns, rows: [['长'.repeat(500), figure]] })).toContain(
    `\n${'长'.repeat(19)}…  ${figure}`,
  );
});

it('lets no control character reach the terminal', () => {
  const text = 'a\x1b[2J\x9b\x07\r\u202eb';
  const field = { label: text, text };
  const shown = render(
    { kind: 'headline', label: text, value: text, change: { text, direction: 'up' } },
    { kind: 'text', text },
    { kind: 'code', code: text },
    { kind: 'notes', notes: [text] },
    { kind: 'steps', steps: [{ text, state: 'done' }] },
    { kind: 'collapsible', title: text, fields: [field], code: text },
    { kind: 'table', columns: [{ label: text, align: 'left' }], rows: [[text]], caption: text },
    { kind: 'controls', controls: [{ kind: 'button', label: text, value: 'v' }] },
  );
  expect(shown).toContain('a\ufffd[2J');
  expect(shown.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});
