import type { StepRun } from '../../src/analysis/analysis.js';
import type { Language } from '../../src/language.js';
import { describeColumns } from '../../src/results/describe.js';
import type { Result } from '../../src/results/result.js';
import type { Block, TableBlock } from '../card.js';
import { insightBlocks } from '../insight-blocks.js';
import { resultBlocks } from '../result-blocks.js';
import { resultTable } from '../result-table.js';
import { reportWords } from '../wording/report.js';
import { resultWords } from '../wording/result.js';

export interface StepBlocks {
  readonly blocks: readonly Block[];
  /** Its headline as one line. Python's results have none. */
  readonly summary?: string;
}

const maxRows = 50;

/** What a step gave, without its SQL or code. */
export function stepBlocks(step: StepRun, language: Language): StepBlocks {
  if (step.state !== 'done') return { blocks: [] };
  if (step.insight) {
    // Its own title has the period, which the planner's may lack.
    const { title, blocks, summary } = insightBlocks(step.insight, language);
    return { summary, blocks: title === step.title ? blocks : [{ kind: 'text', text: title }, ...blocks] };
  }
  if (step.code !== undefined) return { blocks: pythonBlocks(step, language) };
  const shown = step.tables.map(({ result, coverage }) => {
    const { blocks, summary } = resultBlocks(result, { ...coverage, language });
    return { summary, blocks: blocks.map((block) => (block.kind === 'table' ? longTable(result, language) : block)) };
  });
  return { blocks: shown.flatMap(({ blocks }) => blocks), summary: shown[0]?.summary };
}

/** Shown as the code gave them: the highest of some coefficients and p-values would be no headline. */
function pythonBlocks({ charts = [], tables, title }: StepRun, language: Language): Block[] {
  const words = resultWords[language];
  return [
    ...charts.map((spec): Block => ({ kind: 'chart', spec, alt: words.pair(reportWords[language].figure, title) })),
    ...tables.flatMap(({ name, result }): Block[] => [
      ...(name ? [{ kind: 'text', text: name } as const] : []),
      result.rows.length > 0 ? longTable(result, language) : { kind: 'text', text: words.noRows },
    ]),
  ];
}

function longTable(result: Result, language: Language): TableBlock {
  return resultTable(result, describeColumns(result), resultWords[language], maxRows);
}
