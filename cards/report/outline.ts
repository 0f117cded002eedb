import type { Analysis, AnalysisStepRun, CitedSentence } from '../../src/analysis/analysis.js';
import type { Language } from '../../src/text/language.js';
import type { ChartBlock } from '../card.js';
import { problemCauseText } from '../wording/problems/problem-text.js';
import { reportWords } from '../wording/report.js';
import { resultWords } from '../wording/result.js';
import { type StepBlocks, stepBlocks } from './step-blocks.js';
import { stepTitle } from './step-title.js';

/** The content shared by the chat card and the report files. Steps are shown by number, not by id. */
interface ReportOutline {
  readonly findings: readonly Cited[];
  /** Each step's own headline, for when no finding was written or none passed its check. */
  readonly headlines: readonly Cited[];
  readonly charts: readonly { readonly chart: ChartBlock; readonly step: NumberedStep }[];
  /** The step whose table answers the question. */
  readonly tableStep?: NumberedStep;
  readonly recommendations: readonly Cited[];
  /** Notes about steps that failed or whose rows were truncated. */
  readonly missingDataNotes: readonly string[];
  readonly steps: readonly NumberedStep[];
}

export interface Cited {
  readonly text: string;
  readonly steps: readonly number[];
}

export interface NumberedStep extends AnalysisStepRun, StepBlocks {
  readonly number: number;
  /** Why it failed, in the report's language. */
  readonly error?: string;
}

const maxCharts = 3;
/** Cached because the card is rebuilt for each streamed sentence, and a step may have tens of thousands of rows. */
const stepBlocksCache: Record<Language, WeakMap<AnalysisStepRun, StepBlocks>> = {
  en: new WeakMap(),
  'zh-CN': new WeakMap(),
};

export function buildReportOutline(analysis: Analysis, language: Language): ReportOutline {
  const words = reportWords[language];
  const steps = analysis.steps.map((step, i): NumberedStep => {
    const shown = stepBlocksCache[language].get(step) ?? stepBlocks(step, language);
    if (step.state === 'done') stepBlocksCache[language].set(step, shown);
    const error = step.error && problemCauseText({ message: step.error, detail: step.detail }, language);
    return {
      ...step,
      title: stepTitle(step, i + 1, language),
      error,
      blocks: shown.blocks,
      summary: shown.summary,
      number: i + 1,
    };
  });
  const toCitedSentence = ({ text, steps: ids, proposes }: CitedSentence): Cited => ({
    text: proposes ? words.withProposal(text) : text,
    steps: steps.filter(({ id }) => ids.includes(id)).map(({ number }) => number),
  });
  return {
    findings: analysis.findings.map(toCitedSentence),
    headlines: steps.flatMap(({ title, summary, number }) =>
      summary
        ? [
            {
              text: analysis.steps[number - 1]?.title ? resultWords[language].labelValue(title, summary) : summary,
              steps: [number],
            },
          ]
        : [],
    ),
    charts: pickMainCharts(steps),
    tableStep: pickTableStep(steps, analysis.tableStep),
    recommendations: analysis.recommendations.map(toCitedSentence),
    missingDataNotes: steps.flatMap(({ state, number, title, tables }) => {
      if (state === 'failed') return [words.missingStep(number, title)];
      return tables.some(({ result }) => result.truncated) ? [words.truncatedStep(number)] : [];
    }),
    steps,
  };
}

/** The one that the writer named, or else the last that no other step is made from. */
function pickTableStep(steps: readonly NumberedStep[], named: string | undefined): NumberedStep | undefined {
  const withRows = steps.filter(({ tables }) => tables[0]?.result.rows.length);
  return withRows.find(({ id }) => id === named) ?? withRows.findLast(({ isIntermediate }) => !isIntermediate);
}

/**
 * Prefers charts from built-in analyses and Python over those of plain queries. The findings do not affect the choice,
 * so the charts do not change while findings stream in.
 */
function pickMainCharts(steps: readonly NumberedStep[]): ReportOutline['charts'] {
  // A step that only feeds another is not what was asked for, unless all that were have failed.
  const hasOutput = steps.some(({ isIntermediate, state }) => !isIntermediate && state !== 'failed');
  return steps
    .filter(({ isIntermediate }) => !(hasOutput && isIntermediate))
    .flatMap((step) =>
      step.blocks
        .filter((block) => block.kind === 'chart')
        .map((chart, nth) => ({ chart, step, rank: step.insight || step.code !== undefined ? nth : 1.5 })),
    )
    .sort((a, b) => a.rank - b.rank)
    .slice(0, maxCharts)
    .sort((a, b) => a.step.number - b.step.number);
}
