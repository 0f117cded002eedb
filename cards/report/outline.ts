import type { Analysis, Sentence, StepRun } from '../../src/analysis/analysis.js';
import type { Language } from '../../src/language.js';
import type { ChartBlock } from '../card.js';
import { reportWords } from '../wording/report.js';
import { resultWords } from '../wording/result.js';
import { type StepBlocks, stepBlocks } from './step-blocks.js';

/** What the card and the files both say. Readers know a step by its number, not its id. */
interface Outline {
  readonly findings: readonly Cited[];
  /** Each step's own headline, for when no finding was written or none passed its check. */
  readonly headlines: readonly Cited[];
  readonly charts: readonly { readonly chart: ChartBlock; readonly step: NumberedStep }[];
  readonly recommendations: readonly Cited[];
  /** What failed or was cut off. */
  readonly gaps: readonly string[];
  readonly steps: readonly NumberedStep[];
}

export interface Cited {
  readonly text: string;
  readonly steps: readonly number[];
}

export interface NumberedStep extends StepRun, StepBlocks {
  readonly number: number;
}

const maxCharts = 3;
/** A card is built again for each sentence that arrives, and a step may have tens of thousands of rows. */
const built: Record<Language, WeakMap<StepRun, StepBlocks>> = { en: new WeakMap(), 'zh-CN': new WeakMap() };

export function outlineOf(analysis: Analysis, language: Language): Outline {
  const words = reportWords[language];
  const steps = analysis.steps.map((step, i): NumberedStep => {
    const shown = built[language].get(step) ?? stepBlocks(step, language);
    if (step.state === 'done') built[language].set(step, shown);
    return { ...step, blocks: shown.blocks, summary: shown.summary, number: i + 1 };
  });
  const cited = ({ text, steps: ids }: Sentence): Cited => ({
    text,
    steps: steps.filter(({ id }) => ids.includes(id)).map(({ number }) => number),
  });
  return {
    findings: analysis.findings.map(cited),
    headlines: steps.flatMap(({ title, summary, number }) =>
      summary ? [{ text: resultWords[language].pair(title, summary), steps: [number] }] : [],
    ),
    charts: leadingCharts(steps),
    recommendations: analysis.recommendations.map(cited),
    gaps: steps.flatMap(({ state, number, title, tables }) => {
      if (state === 'failed') return [words.missing(number, title)];
      return tables.some(({ result }) => result.truncated) ? [words.cutOff(number)] : [];
    }),
    steps,
  };
}

/** An analysis's chart says more than a query's. Sentences have no say, so that charts stay put while they arrive. */
function leadingCharts(steps: readonly NumberedStep[]): Outline['charts'] {
  return steps
    .flatMap((step) =>
      step.blocks
        .filter((block) => block.kind === 'chart')
        .map((chart, nth) => ({ chart, step, rank: step.insight || step.code !== undefined ? nth : 1.5 })),
    )
    .sort((a, b) => a.rank - b.rank)
    .slice(0, maxCharts)
    .sort((a, b) => a.step.number - b.step.number);
}
