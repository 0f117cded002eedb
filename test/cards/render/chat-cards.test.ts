import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Card, CardBlock } from '../../../cards/card.js';
import { renderFeishuCard, renderFeishuText } from '../../../cards/render/feishu.js';
import { renderPlainText } from '../../../cards/render/plain-text.js';
import { renderSlackMessage, renderSlackText } from '../../../cards/render/slack.js';
import { answer, chart, textCard } from '../../adapters/shared/sample-cards.js';
import { stripZeroWidthSpaces } from '../../fakes/chat/platform-state.js';
import * as feishu from '../../fakes/feishu/read-card.js';
import * as slack from '../../fakes/slack/read-blocks.js';

const traps = [
  '<!channel>',
  '<@U1>',
  '<https://example.com|here>',
  '<at id=all></at>',
  '<at user_id="all">all</at>',
  '[here](https://example.com)',
  'https://example.com',
  '**bold** *bold* _it_ ~~gone~~ `code`',
  '```',
  '@here',
  '&lt;',
  ':smile:',
];
const awkward = [...traps, '', ' ', '\n', '"', '\\', '&', '销', '😀', '\ud83d', '\0', '{"tag":', 'word '];

const text = fc
  .tuple(fc.array(fc.constantFrom(...awkward), { maxLength: 3 }), fc.constantFrom(1, 1, 1, 1, 9, 200, 5_000))
  .map(([parts, times]) => parts.join('').repeat(times));
const some = <T>(item: fc.Arbitrary<T>, ...lengths: number[]) =>
  fc
    .tuple(fc.array(item, { minLength: 1, maxLength: 4 }), fc.constantFrom(...lengths))
    .map(([items, length]) => Array.from({ length }, (_, index) => items[index % items.length]));
const many = <T>(item: fc.Arbitrary<T>) => some(item, 0, 1, 2, 3, 11, 120);
const of = <Kind extends string, T>(kind: Kind, fields: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record(fields).map((rest) => ({ kind, ...rest }));

const value = fc.constant('v'.repeat(64));
const fields = many(fc.record({ label: text, text }));
const button = of('button', { label: text, value });
const drawn = chart('drawn');
const block: fc.Arbitrary<CardBlock> = fc.oneof(
  of('headline', { label: text, value: text, change: fc.record({ text, direction: fc.constant('up' as const) }) }),
  of('text', { text }),
  of('fields', { fields }),
  of('steps', { steps: many(fc.record({ text, state: fc.constant('done' as const) })) }),
  of('code', { code: text }),
  of('chart', { spec: fc.constantFrom(drawn.spec, chart('lost').spec), alt: text }),
  of('table', {
    columns: many(fc.record({ label: text, align: fc.constant('left' as const) })),
    rows: many(many(text)),
    caption: text,
  }),
  of('notes', { notes: many(text) }),
  of('collapsible', { title: text, fields, code: text }),
  of('controls', {
    controls: many(fc.oneof(button, of('menu', { label: text, options: many(fc.record({ label: text, value })) }))),
  }),
);
const input = of('input', { placeholder: text, submit: button });
const card: fc.Arbitrary<Card> = fc.record({
  language: fc.constantFrom('en', 'zh-CN'),
  tone: fc.constantFrom('answer', 'question', 'warning'),
  title: fc.option(text, { nil: undefined }),
  summary: text,
  restricted: fc.boolean(),
  blocks: fc.tuple(some(block, 0, 1, 2, 4, 8, 90), some(input, 0, 1)).map((parts) => parts.flat()),
});

const images = new Map([[drawn.spec, 'image']]);
const png = () => Buffer.from('png');

/** Each reads what was rendered as the platform's fake does, which throws on any broken limit. */
const platforms = [
  {
    name: 'Feishu',
    asCard(shown: Card) {
      const content = renderFeishuCard(shown, images);
      expect(Buffer.byteLength(JSON.stringify({ content }))).toBeLessThan(29_000);
      return feishu.readCard(content, png);
    },
    asText(shown: Card) {
      const content = renderFeishuText(shown);
      expect(Buffer.byteLength(JSON.stringify({ content }))).toBeLessThan(149_000);
      const { text } = JSON.parse(content);
      return { text: stripZeroWidthSpaces(text), markup: feishu.markupIn(text) };
    },
  },
  {
    name: 'Slack',
    asCard(shown: Card) {
      const { text, blocks } = renderSlackMessage(shown, images);
      const read = slack.readBlocks(JSON.stringify(blocks), png);
      expect(text.length).toBeLessThanOrEqual(4_000);
      return { ...read, markup: [...read.markup, ...slack.markupIn(text, { links: true, marks: true })] };
    },
    asText(shown: Card) {
      const { text } = renderSlackText(shown);
      expect(text.length).toBeLessThanOrEqual(4_000);
      return {
        text: stripZeroWidthSpaces(slack.decode(text)),
        markup: slack.markupIn(text, { links: true, marks: true }),
      };
    },
  },
];

function table(rows: number, columns: number): CardBlock {
  const cells = (row: string) => Array.from({ length: columns }, (_, column) => `${row}c${column}`);
  return {
    kind: 'table',
    columns: cells('head').map((label) => ({ label, align: 'right' })),
    rows: Array.from({ length: rows }, (_, row) => cells(`r${row}`)),
    caption: `All ${rows} rows`,
  };
}

describe.each(platforms)('cards on $name', ({ asCard, asText }) => {
  it('fits any card, keeps a way to go on, and lets no text act as markup', () => {
    fc.assert(
      fc.property(card, (hostile) => {
        const [native, fallback] = [asCard(hostile), asText(hostile)];
        expect([native.markup, fallback.markup]).toEqual([[], []]);
        expect(native.text + fallback.text).not.toMatch(/\p{Cs}|\0/u);
        expect(fallback.text.trim()).not.toBe('');
        if (hostile.blocks.some(({ kind }) => kind === 'input')) {
          expect(native.buttons.some(({ kind }) => kind === 'submit')).toBe(true);
        }
      }),
      { seed: 7, numRuns: 60, endOnFailure: true },
    );
  });

  it.each(traps)('shows %s as it was written', (trap) => {
    const blocks: CardBlock[] = [
      { kind: 'headline', label: trap, value: trap },
      { kind: 'code', code: trap },
      { kind: 'table', columns: [{ label: trap, align: 'left' }], rows: [[trap]] },
      { kind: 'collapsible', title: trap, fields: [{ label: trap, text: trap }], code: trap },
    ];
    for (const shown of [asCard, asText].map((show) => show({ ...textCard(trap), title: trap, blocks }))) {
      expect(shown.markup).toEqual([]);
      expect(shown.text.split(trap).length - 1).toBe(10);
    }
  });

  it('cuts nothing from an ordinary answer with wide rows and long SQL', () => {
    const code = 'select sum(amount)\nfrom orders where a < b\n'.repeat(80).trim();
    const { text, folded } = asCard({
      ...answer,
      blocks: [table(10, 12), { kind: 'collapsible', title: 'How', fields: [], code }],
    });
    expect(text).toContain('r9c11');
    expect(text).not.toContain('Shortened');
    expect(folded.replaceAll('\n\n', '\n')).toBe(code);
  });

  it('says what it cut, and never keeps a caption that has become untrue', () => {
    const wide = asCard({ ...answer, blocks: [table(2_000, 1_000)] }).text;
    expect(wide).toMatch(/Only the first \d+ rows fit here · First 20 of 1000 columns/);
    expect(wide).not.toContain('All 2000 rows');
    const long = asCard({ ...answer, blocks: [{ kind: 'code', code: 'x'.repeat(50_000_000) }, ...answer.blocks] });
    expect(long.text).toContain('Shortened to fit');
    expect(long.buttons).toHaveLength(3);
  });

  it('shows every table of a report, past the number a message may hold', () => {
    const { text } = asCard({ ...answer, blocks: Array.from({ length: 7 }, () => table(3, 2)) });
    expect(text.match(/r2c1/g)).toHaveLength(7);
  });
});

it('writes a card as plain text', () => {
  expect(renderPlainText(answer).split('\n\n')).toEqual([
    'Revenue by region, December 2026',
    'Revenue: 1,543,210.50 ▲ +12.4%',
    'East leads.',
    'Asked by: Ana',
    '✓ Run the query',
    'select 1',
    'Region | Revenue\n华东 | 1,000,000.00\nR&D <lab> | 543,210.50\nFirst 2 of 31 rows',
    'December is not over yet',
    'How this was computed\nMetric: sum(price * quantity * rate)\nselect `region` from orders where amount < 5',
  ]);
});

it.each([
  ['up', 'lower', ['red']],
  ['down', 'lower', ['green']],
  ['up', 'higher', ['green']],
  ['up', undefined, []],
])('colours a change that goes %s where %s is better', (direction, better, colours) => {
  const blocks = [{ kind: 'headline', label: 'Refunds', value: '5', change: { text: '5%', direction, better } }];
  const card = renderFeishuCard({ ...textCard(''), blocks }, new Map());
  expect(card.match(/(?<="text_color":")(red|green)/g) ?? []).toEqual(colours);
});
