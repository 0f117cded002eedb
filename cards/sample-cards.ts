import type { Result } from '../src/sql/result.js';
import type { Language } from '../src/text/language.js';
import { resultBlocks } from './blocks/result-blocks.js';
import type { Card, CardBlock, CardButton } from './card.js';
import { sampleWords } from './wording/samples.js';

type SampleCardName = 'answer' | 'progress' | 'analysis' | 'approval' | 'question' | 'warning' | 'link';

const sampleSql = 'SELECT region, sum(amount) AS revenue\nFROM orders\nWHERE amount > 0\nGROUP BY region';

/** Cards with made-up figures. Together they have every tone and every kind of block. Their buttons do nothing. */
export function buildSampleCards(language: Language): Record<SampleCardName, Card> {
  const words = sampleWords[language];
  const button = (label: string, value: string, style?: CardButton['style']): CardButton => ({
    kind: 'button',
    label,
    value: `sample.${value}`,
    style,
  });
  const card = (name: SampleCardName, tone: Card['tone'], blocks: CardBlock[], restricted: boolean = false): Card => {
    const title = words.title(words.names[name]);
    const notes: CardBlock = { kind: 'notes', notes: [words.madeUp] };
    return { language, tone, title, summary: title, restricted, blocks: [...blocks, notes] };
  };
  const result: Result = {
    columns: [
      { name: words.region, type: 'text', role: 'dimension' },
      { name: words.revenue, type: 'number', role: 'measure', additive: true },
    ],
    rows: words.regions.map((region, index) => [region, String(120_000 / (index + 1))]),
    truncated: false,
  };
  const chartBlocks = (chart: 'bar' | 'pie'): CardBlock[] => resultBlocks(result, { language, chart }).blocks;
  const steps = (last: 'running' | 'done'): CardBlock => ({
    kind: 'steps',
    steps: words.steps.map((text, index) => ({ text, state: index === 0 ? 'done' : last })),
  });
  const fields = [{ label: words.revenue, text: 'sum(amount)' }];
  const input: CardBlock = { kind: 'input', placeholder: words.typeHere, submit: button(words.send, 'send') };
  const menu = { kind: 'menu', label: words.menu, options: [button('XLSX', 'xlsx'), button('CSV', 'csv')] } as const;
  const verdicts = [button(words.approve, 'approve', 'primary'), button(words.reject, 'reject', 'danger')];
  const options = words.regions.map((region, index) => button(region, `option${index}`));

  return {
    answer: card('answer', 'answer', [
      ...chartBlocks('bar'),
      { kind: 'collapsible', title: words.howComputed, fields, code: sampleSql },
      { kind: 'controls', controls: [button('👍', 'good'), menu] },
    ]),
    progress: card('progress', 'progress', [steps('running')], true),
    analysis: card('analysis', 'answer', [steps('done'), ...chartBlocks('pie')], true),
    approval: card(
      'approval',
      'question',
      [{ kind: 'fields', fields }, { kind: 'code', code: sampleSql }, { kind: 'controls', controls: verdicts }, input],
      true,
    ),
    question: card('question', 'question', [
      { kind: 'text', text: words.whichRegion },
      { kind: 'controls', controls: options },
      input,
    ]),
    warning: card('warning', 'warning', [{ kind: 'text', text: words.markup }]),
    link: card('link', 'plain', [{ kind: 'link', label: words.names.link, url: 'https://example.com/' }]),
  };
}
