import type { Card, ChartBlock } from '../../../cards/card.js';

export const chart = (title: string): ChartBlock => ({
  kind: 'chart',
  alt: 'Revenue by region',
  spec: { title, mark: 'bar', data: { values: [] } },
});

export function textCard(text: string, tone: Card['tone'] = 'plain'): Card {
  return { language: 'en', tone, blocks: [{ kind: 'text', text }], summary: text, restricted: false };
}

/** Has every kind of block. */
export const answer: Card = {
  language: 'en',
  tone: 'answer',
  title: 'Revenue by region, December 2026',
  summary: 'Revenue: 1,543,210.50',
  restricted: false,
  blocks: [
    { kind: 'headline', label: 'Revenue', value: '1,543,210.50', change: { text: '+12.4%', direction: 'up' } },
    { kind: 'text', text: 'East leads.' },
    { kind: 'fields', fields: [{ label: 'Asked by', text: 'Ana' }] },
    { kind: 'steps', steps: [{ text: 'Run the query', state: 'done' }] },
    { kind: 'code', code: 'select 1' },
    chart('first'),
    {
      kind: 'table',
      columns: [
        { label: 'Region', align: 'left' },
        { label: 'Revenue', align: 'right' },
      ],
      rows: [
        ['华东', '1,000,000.00'],
        ['R&D <lab>', '543,210.50'],
      ],
      caption: 'First 2 of 31 rows',
    },
    { kind: 'notes', notes: ['December is not over yet'] },
    {
      kind: 'collapsible',
      title: 'How this was computed',
      fields: [{ label: 'Metric', text: 'sum(price * quantity * rate)' }],
      code: 'select `region` from orders where amount < 5',
    },
    {
      kind: 'controls',
      controls: [
        { kind: 'button', label: 'Export', value: 'export:1', style: 'primary' },
        { kind: 'menu', label: 'Chart type', options: [{ label: 'Pie', value: 'chart:pie' }] },
      ],
    },
    { kind: 'input', placeholder: 'Something else', submit: { kind: 'button', label: 'Send', value: 'reply:1' } },
  ],
};
