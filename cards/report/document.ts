import type { TopLevelSpec } from 'vega-lite';
import type { Analysis } from '../../src/analysis/analysis.js';
import type { Language } from '../../src/text/language.js';
import { insightBlocks } from '../blocks/insight-blocks.js';
import type { Card, CardBlock, ChartBlock } from '../card.js';
import { fitCard } from '../render/fit-card.js';
import { type ReportWords, reportWords } from '../wording/report.js';
import { buildReportOutline, type Cited, type NumberedStep } from './outline.js';
import { mainTableBlocks, maxReportRows } from './step-blocks.js';

/** A report ready to be written in either format. All of its text is plain. */
export interface ReportDocument {
  readonly language: Language;
  readonly words: ReportWords;
  readonly title: string;
  readonly findings: readonly Cited[];
  readonly charts: readonly { readonly chart: ChartBlock; readonly step: NumberedStep }[];
  /** The table that answers the question, with its title. */
  readonly table?: Card;
  readonly recommendations: readonly Cited[];
  readonly notes: readonly string[];
  readonly steps: readonly ReportDocumentStep[];
  /** The address of each chart's image. */
  readonly images: ReadonlyMap<TopLevelSpec, string>;
}

export interface ReportDocumentStep {
  readonly number: number;
  readonly title: string;
  /** Excludes the charts shown at the top of the report. */
  readonly card: Card;
  readonly sources: readonly { readonly kind: 'SQL' | 'Python'; readonly code: string }[];
}

export async function buildReportDocument(
  analysis: Analysis,
  language: Language,
  notes: readonly string[],
  imageUrl: (spec: TopLevelSpec) => Promise<string>,
): Promise<ReportDocument> {
  const words = reportWords[language];
  const outline = buildReportOutline(analysis, language);
  const { tableStep } = outline;
  const specs = outline.steps.flatMap(({ blocks }) => blocks.flatMap((b) => (b.kind === 'chart' ? [b.spec] : [])));
  const renderedCharts = await Promise.allSettled(specs.map((spec) => imageUrl(spec)));
  const images = new Map(
    specs.flatMap((spec, i) => {
      const url = renderedCharts[i];
      return url?.status === 'fulfilled' ? [[spec, url.value]] : [];
    }),
  );
  const charts = outline.charts.filter(({ chart }) => images.has(chart.spec));

  const toPrintableBlocks = (block: CardBlock): CardBlock[] => {
    // A collapsed block would not be printed.
    if (block.kind === 'collapsible') return [{ kind: 'fields', fields: block.fields }];
    if (block.kind !== 'chart') return [block];
    if (!images.has(block.spec)) return [{ kind: 'notes', notes: [words.chartFailed] }];
    return charts.some(({ chart }) => chart === block) ? [] : [block];
  };
  return {
    language,
    words,
    title: reportTitle(analysis, language),
    findings: outline.findings.length > 0 ? outline.findings : outline.headlines,
    table:
      tableStep?.tables[0] &&
      buildStepCard(
        [
          { kind: 'text', text: tableStep.title },
          ...mainTableBlocks(tableStep.tables[0].result, language, maxReportRows),
        ],
        language,
      ),
    charts,
    recommendations: outline.recommendations,
    notes: [...new Set([...outline.missingDataNotes, ...notes])],
    steps: outline.steps.map((step) => ({
      number: step.number,
      title: step.title,
      card: buildStepCard([...stepStatusBlocks(step, words), ...step.blocks.flatMap(toPrintableBlocks)], language),
      sources: [
        ...step.sql.map((code) => ({ kind: 'SQL', code }) as const),
        ...(step.code ? [{ kind: 'Python', code: step.code } as const] : []),
      ],
    })),
    images,
  };
}

function stepStatusBlocks({ state, error }: NumberedStep, words: ReportWords): CardBlock[] {
  if (state === 'done') return [];
  return [
    { kind: 'notes', notes: [state === 'failed' ? words.stepFailed : words.stepUnfinished, ...(error ? [error] : [])] },
  ];
}

/** Applies the largest card size limits, which cut very wide tables and add a caption that says so. */
function buildStepCard(blocks: readonly CardBlock[], language: Language): Card {
  return fitCard(
    { language, tone: 'plain', blocks, summary: '', restricted: false },
    (card) => card,
    () => true,
  );
}

/** A single built-in analysis uses its own title, because the question is often just "why?". */
function reportTitle({ question, steps: [step, ...others] }: Analysis, language: Language): string {
  return step?.insight && others.length === 0 ? insightBlocks(step.insight, language).title : question;
}
