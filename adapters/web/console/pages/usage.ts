import { resultBlocks } from '../../../../cards/result-blocks.js';
import { activityWords } from '../../../../cards/wording/console-activity.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { type Figures, type UsageReport, usageOver } from '../../../../src/admin/usage.js';
import type { ChartKind } from '../../../../src/charts/chart-kind.js';
import type { ResultColumn } from '../../../../src/results/result.js';
import { select } from '../fields.js';
import { html } from '../html.js';
import { address, type Call, type Download, type Page, type View } from '../page.js';
import { duration, empty, link, panel, table } from '../widgets.js';

interface Chart extends Pick<ResultColumn, 'format' | 'unit'> {
  readonly kind: ChartKind;
  readonly figures: readonly [keyof Figures, ...(keyof Figures)[]];
}

const charts: readonly Chart[] = [
  { kind: 'bar', figures: ['questions'] },
  { kind: 'line', figures: ['direct'], format: 'percent' },
  { kind: 'line', figures: ['median', 'p95'], unit: 'ms' },
  { kind: 'bar', figures: ['tokens'] },
  { kind: 'line', figures: ['liked'], format: 'percent' },
];

const spans = ['7', '30', '90'];

export const usagePage: Page = { name: 'usage', group: 'activity', show, views: { chart } };

async function show(call: Call): Promise<View> {
  const { language, desk } = call;
  const words = activityWords[language];
  const [days, { agent }] = [spanOf(call), call.values];
  const { total, unanswered } = await reportFor(call);
  const form = { ...call, values: { ...call.values, days } };
  const filters = html`<form class="filters">
    ${select(
      form,
      { name: 'days', label: words.period },
      spans.map((span) => [span, words.lastDays(Number(span))] as const),
    )}
    ${select(form, { name: 'agent', label: call.words.agent }, [['', call.words.any], ...Object.keys(desk.workspace.config().agents)])}
    <button>${call.words.show}</button>
  </form>`;

  const tiles = charts.map(({ figures: [figure], format, unit }) => {
    const value = total[figure];
    const style = format
      ? { style: 'percent' as const }
      : { notation: (value ?? 0) < 1e6 ? ('standard' as const) : ('compact' as const) };
    const text =
      value === undefined
        ? '–'
        : unit
          ? duration(value)
          : value.toLocaleString(language, { ...style, maximumFractionDigits: 1 });
    return html`<div class="panel"><small>${words.figures[figure]}</small><strong>${text}</strong></div>`;
  });
  const drawn = charts.map(({ figures: [figure] }) =>
    panel(
      words.figures[figure],
      (figure === 'questions' || figure === 'tokens' ? total[figure] > 0 : total[figure] !== undefined)
        ? html`<img class="chart" alt="${words.figures[figure]}" src="${address('usage/chart', { figure, days, agent })}">`
        : empty(words.noFigures),
    ),
  );
  const rows = unanswered.map(({ question, count }) => [link(question, 'audit', { text: question, agent }), count]);
  const gaps = panel(words.unanswered, table([call.words.question, words.times], rows, call.words.empty));
  return { tools: filters, body: html`<div class="tiles">${tiles}</div><div class="pairs">${drawn}${gaps}</div>` };
}

/** Drawn by the same code as an answer's chart. */
async function chart(call: Call): Promise<Download> {
  const { language, values } = call;
  const words = activityWords[language];
  const wanted = charts.find(({ figures }) => figures[0] === values.figure);
  if (!wanted) throw refusal('missing', undefined, values.figure);
  const { kind, figures, ...style } = wanted;
  const columns: ResultColumn[] = [
    { name: 'day', names: [words.day], type: 'date', role: 'time', grain: 'day' },
    ...figures.map((name): ResultColumn => {
      const names = [name === 'liked' ? words.likedInChart : words.figures[name]];
      return { name, names, type: 'number', role: 'measure', additive: kind === 'bar', ...style };
    }),
  ];
  const rows = (await reportFor(call)).days.map((each) => [
    each.day,
    ...figures.map((name) => each[name]?.toString() ?? null),
  ]);
  const { blocks } = resultBlocks({ columns, rows, truncated: false }, { chart: kind, language });
  const block = blocks.find((each) => each.kind === 'chart');
  if (!block) throw refusal('missing', undefined, values.figure);
  return { type: 'image/png', bytes: await call.rasterize(block.spec) };
}

function reportFor(call: Call): Promise<UsageReport> {
  return usageOver(call.desk, Number(spanOf(call)), call.values.agent);
}

function spanOf({ values }: Call): string {
  return spans.find((span) => span === values.days) ?? '30';
}
