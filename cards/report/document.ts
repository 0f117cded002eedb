import type { TopLevelSpec } from 'vega-lite';
import type { Analysis } from '../../src/analysis/analysis.js';
import type { Language } from '../../src/language.js';
import type { Block, Card, ChartBlock } from '../card.js';
import { insightBlocks } from '../insight-blocks.js';
import { fitCard } from '../render/fit-card.js';
import { type ReportWords, reportWords } from '../wording/report.js';
import { type Cited, type NumberedStep, outlineOf } from './outline.js';

/** A report ready to be written in either format. All of its text is plain. */
export interface Document {
  readonly language: Language;
  readonly words: ReportWords;
  readonly title: string;
  readonly findings: readonly Cited[];
  readonly charts: readonly { readonly chart: ChartBlock; readonly step: NumberedStep }[];
  readonly recommendations: readonly Cited[];
  readonly notes: readonly string[];
  readonly steps: readonly DocumentStep[];
  /** A `data:` address for each chart that is in it. */
  readonly images: ReadonlyMap<TopLevelSpec, string>;
}

export interface DocumentStep {
  readonly number: number;
  readonly title: string;
  /** Without the charts that lead the report. */
  readonly card: Card;
  readonly sources: readonly { readonly kind: 'SQL' | 'Python'; readonly code: string }[];
}

export async function documentOf(
  analysis: Analysis,
  language: Language,
  notes: readonly string[],
  rasterize: (spec: TopLevelSpec) => Promise<Buffer>,
): Promise<Document> {
  const words = reportWords[language];
  const outline = outlineOf(analysis, language);
  const specs = outline.steps.flatMap(({ blocks }) => blocks.flatMap((b) => (b.kind === 'chart' ? [b.spec] : [])));
  const drawn = await Promise.allSettled(specs.map((spec) => rasterize(spec)));
  const images = new Map(
    specs.flatMap((spec, i) => {
      const png = drawn[i];
      return png?.status === 'fulfilled' ? [[spec, `data:image/png;base64,${png.value.toString('base64')}`]] : [];
    }),
  );
  const charts = outline.charts.filter(({ chart }) => images.has(chart.spec));

  const onPaper = (block: Block): Block[] => {
    // A closed fold would not be printed.
    if (block.kind === 'fold') return [{ kind: 'fields', fields: block.fields }];
    if (block.kind !== 'chart') return [block];
    if (!images.has(block.spec)) return [{ kind: 'notes', notes: [words.chartLost] }];
    return charts.some(({ chart }) => chart === block) ? [] : [block];
  };
  return {
    language,
    words,
    title: titleOf(analysis, language),
    findings: outline.findings.length > 0 ? outline.findings : outline.headlines,
    charts,
    recommendations: outline.recommendations,
    notes: [...new Set([...outline.gaps, ...notes])],
    steps: outline.steps.map((step) => ({
      number: step.number,
      title: step.title,
      card: cardOf([...stateOf(step, words), ...step.blocks.flatMap(onPaper)], language),
      sources: [
        ...step.sql.map((code) => ({ kind: 'SQL', code }) as const),
        ...(step.code ? [{ kind: 'Python', code: step.code } as const] : []),
      ],
    })),
    images,
  };
}

function stateOf({ state, error }: NumberedStep, words: ReportWords): Block[] {
  if (state === 'done') return [];
  return [{ kind: 'notes', notes: [state === 'failed' ? words.failed : words.unfinished, ...(error ? [error] : [])] }];
}

/** At a card's largest size, which cuts very wide tables and says so. */
function cardOf(blocks: readonly Block[], language: Language): Card {
  return fitCard(
    { language, tone: 'plain', blocks, summary: '', restricted: false },
    (card) => card,
    () => true,
  );
}

/** A lone built-in analysis is often asked for with a bare "why?", which names nothing. */
function titleOf({ question, steps: [step, ...others] }: Analysis, language: Language): string {
  return step?.insight && others.length === 0 ? insightBlocks(step.insight, language).title : question;
}
