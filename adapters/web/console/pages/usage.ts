import type { TopLevelSpec } from 'vega-lite';
import { resultBlocks } from '../../../../cards/blocks/result-blocks.js';
import { consoleActivityWords } from '../../../../cards/wording/web/console-activity.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import { buildUsageReport, type UsageReport, type UsageStats } from '../../../../src/app/admin/usage-report.js';
import type { Config } from '../../../../src/app/config/config.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import { formatCompactNumber } from '../../../../src/results/format/format-number.js';
import type { ChartKind } from '../../../../src/semantic/queries/chart-kind.js';
import type { ResultColumn } from '../../../../src/sql/result.js';
import { ExactDecimal } from '../../../../src/text/exact-decimal.js';
import type { Language } from '../../../../src/text/language.js';
import { dayRangeField, selectedDays } from '../day-range.js';
import { anyAgentField } from '../form-fields.js';
import { html } from '../html.js';
import {
  type ConsoleDownload,
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleView,
  consoleUrl,
} from '../page.js';
import { consoleLink, emptyMessage, formatElapsedMs, htmlPanel, htmlTable } from '../widgets.js';

interface UsageChart extends Pick<ResultColumn, 'format' | 'unit'> {
  readonly kind: ChartKind;
  readonly figure: keyof UsageStats;
}

const charts: readonly UsageChart[] = [
  { kind: 'bar', figure: 'questions' },
  { kind: 'line', figure: 'directShare', format: 'percent' },
  { kind: 'line', figure: 'medianMs', unit: 'ms' },
  { kind: 'line', figure: 'p95Ms', unit: 'ms' },
  { kind: 'bar', figure: 'tokens' },
  { kind: 'line', figure: 'likedShare', format: 'percent' },
];

interface UsagePageServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
  readonly rasterize: (spec: TopLevelSpec) => Promise<Buffer>;
  readonly now: () => number;
}

export const usagePage: ConsolePage<UsagePageServices> = { name: 'usage', group: 'activity', show, views: { chart } };

async function show(services: UsagePageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const { language } = context;
  const words = consoleActivityWords[language];
  const [days, { agent }] = [selectedDays(context), context.values];
  const { total, unanswered } = await loadUsageReport(services, context);
  const filters = html`<form class="filters">
    ${dayRangeField(context)}
    ${anyAgentField(context, services.getConfig())}
    <button>${context.words.show}</button>
  </form>`;

  const tiles = charts.map(
    (each) =>
      html`<div class="panel"><small>${words.figures[each.figure]}</small><strong>${formatTotal(total, each, language)}</strong></div>`,
  );
  const chartPanels = charts.map(({ figure, kind }) =>
    (kind === 'bar' ? total[figure] : total[figure] !== undefined)
      ? htmlPanel(
          '',
          html`<img class="chart" alt="${words.figures[figure]}" src="${consoleUrl('usage/chart', { figure, days, agent })}">`,
        )
      : htmlPanel(words.figures[figure], emptyMessage(words.noFigures)),
  );
  const rows = unanswered.map(({ question, count }) => [
    consoleLink(question, 'audit', { text: question, agent }),
    count,
  ]);
  const unansweredPanel = htmlPanel(
    words.unanswered,
    htmlTable([context.words.question, words.times], rows, context.words.empty),
  );
  return {
    tools: filters,
    body: html`<div class="tiles">${tiles}</div><div class="pairs">${chartPanels}</div>${unansweredPanel}`,
  };
}

/** Drawn by the same code as an answer's chart. */
async function chart(services: UsagePageServices, context: ConsolePageContext): Promise<ConsoleDownload> {
  const { language, values } = context;
  const words = consoleActivityWords[language];
  const requestedChart = charts.find(({ figure }) => figure === values.figure);
  if (!requestedChart) throw formError('missing', undefined, values.figure);
  const { kind, figure, ...style } = requestedChart;
  const names = [figure === 'likedShare' ? words.likedInChart : words.figures[figure]];
  const columns: ResultColumn[] = [
    { name: 'day', names: [words.day], type: 'date', role: 'time', grain: 'day' },
    { name: figure, names, type: 'number', role: 'measure', additive: kind === 'bar', ...style },
  ];
  const rows = (await loadUsageReport(services, context)).days.map((each) => [
    each.day,
    each[figure]?.toString() ?? null,
  ]);
  const { blocks } = resultBlocks({ columns, rows, truncated: false }, { chart: kind, language });
  const block = blocks.find((each) => each.kind === 'chart');
  if (!block) throw formError('missing', undefined, values.figure);
  return { type: 'image/png', bytes: await services.rasterize(block.spec) };
}

function formatTotal(total: UsageStats, { figure, format, unit }: UsageChart, language: Language): string {
  const value = total[figure];
  if (value === undefined) return '–';
  return unit
    ? formatElapsedMs(value)
    : formatCompactNumber(new ExactDecimal(value), { format, decimals: format ? 1 : 0 }, language);
}

function loadUsageReport(services: UsagePageServices, context: ConsolePageContext): Promise<UsageReport> {
  return buildUsageReport(services, selectedDays(context), context.values.agent);
}
