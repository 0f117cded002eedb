import { resultBlocks } from '../../../../cards/result-blocks.js';
import { activityWords } from '../../../../cards/wording/console-activity.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { type Figures, type UsageReport, usageOver } from '../../../../src/admin/usage.js';
import type { ChartKind } from '../../../../src/charts/chart-kind.js';
import type { Language } from '../../../../src/language.js';
import { Exact } from '../../../../src/results/exact.js';
import { shortText } from '../../../../src/results/number-text.js';
import type { ResultColumn } from '../../../../src/results/result.js';
import { select } from '../fields.js';
import { html } from '../html.js';
import { address, type Call, type Download, type Page, type View } from '../page.js';
import { duration, empty, link, panel, table } from '../widgets.js';

interface Chart extends Pick<ResultColumn, 'format' | 'unit'> {
  readonly kind: ChartKind;
  readonly figure: keyof Figures;
}

const charts: readonly Chart[] = [
  { kind: 'bar', figure: 'questions' },
  { kind: 'line', figure: 'direct', format: 'percent' },
  { kind: 'line', figure: 'median', unit: 'ms' },
  { kind: 'line', figure: 'p95', unit: 'ms' },
  { kind: 'bar', figure: 'tokens' },
  { kind: 'line', figure: 'liked', format: 'percent' },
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

  const tiles = charts.map(
    (each) =>
      html`<div class="panel"><small>${words.figures[each.figure]}</small><strong>${totalText(total, each, language)}</strong></div>`,
  );
  const drawn = charts.map(({ figure, kind }) =>
    (kind === 'bar' ? total[figure] : total[figure] !== undefined)
      ? panel(
          '',
          html`<img class="chart" alt="${words.figures[figure]}" src="${address('usage/chart', { figure, days, agent })}">`,
        )
      : panel(words.figures[figure], empty(words.noFigures)),
  );
  const rows = unanswered.map(({ question, count }) => [link(question, 'audit', { text: question, agent }), count]);
  const gaps = panel(words.unanswered, table([call.words.question, words.times], rows, call.words.empty));
  return { tools: filters, body: html`<div class="tiles">${tiles}</div><div class="pairs">${drawn}</div>${gaps}` };
}

/** Drawn by the same code as an answer's chart. */
async function chart(call: Call): Promise<Download> {
  const { language, values } = call;
  const words = activityWords[language];
  const wanted = charts.find(({ figure }) => figure === values.figure);
  if (!wanted) throw refusal('missing', undefined, values.figure);
  const { kind, figure, ...style } = wanted;
  const names = [figure === 'liked' ? words.likedInChart : words.figures[figure]];
  const columns: ResultColumn[] = [
    { name: 'day', names: [words.day], type: 'date', role: 'time', grain: 'day' },
    { name: figure, names, type: 'number', role: 'measure', additive: kind === 'bar', ...style },
  ];
  const rows = (await reportFor(call)).days.map((each) => [each.day, each[figure]?.toString() ?? null]);
  const { blocks } = resultBlocks({ columns, rows, truncated: false }, { chart: kind, language });
  const block = blocks.find((each) => each.kind === 'chart');
  if (!block) throw refusal('missing', undefined, values.figure);
  return { type: 'image/png', bytes: await call.rasterize(block.spec) };
}

function totalText(total: Figures, { figure, format, unit }: Chart, language: Language): string {
  const value = total[figure];
  if (value === undefined) return '–';
  return unit ? duration(value) : shortText(new Exact(value), { format, decimals: format ? 1 : 0 }, language);
}

function reportFor(call: Call): Promise<UsageReport> {
  return usageOver(call.desk, Number(spanOf(call)), call.values.agent);
}

function spanOf({ values }: Call): string {
  return spans.find((span) => span === values.days) ?? '30';
}
