import type { AnalysisStepRun } from '../../src/analysis/analysis.js';
import { describeColumns } from '../../src/results/describe-columns.js';
import type { Result } from '../../src/sql/result.js';
import type { Language } from '../../src/text/language.js';
import { insightBlocks } from '../blocks/insight-blocks.js';
import { resultBlocks } from '../blocks/result-blocks.js';
import { resultTable } from '../blocks/result-table.js';
import type { CardBlock, TableBlock } from '../card.js';
import { reportWords } from '../wording/report.js';
import { resultWords } from '../wording/result.js';

export interface StepBlocks {
  readonly blocks: readonly CardBlock[];
  /** The step's headline as one line. A Python step has none. */
  readonly summary?: string;
}

export const maxReportRows = 50;
const maxRowColumns = 4;

/** The results of a step, without its SQL or code. */
export function stepBlocks(step: AnalysisStepRun, language: Language): StepBlocks {
  if (step.state !== 'done') return { blocks: [] };
  if (step.insight) {
    // The insight's title includes the period, which the planner's title may lack.
    const { title, blocks, summary } = insightBlocks(step.insight, language);
    return { summary, blocks: title === step.title ? blocks : [{ kind: 'text', text: title }, ...blocks] };
  }
  if (step.code !== undefined) return { blocks: pythonBlocks(step, language) };
  const shown = step.tables.map(({ result, coverage }) => {
    const { blocks, summary } = resultBlocks(result, { ...coverage, language });
    return { summary, blocks: blocks.map((block) => (block.kind === 'table' ? reportTable(result, language) : block)) };
  });
  return { blocks: shown.flatMap(({ blocks }) => blocks), summary: shown[0]?.summary };
}

/** Python results get no headline, because the highest value in a table of coefficients and p-values means nothing. */
function pythonBlocks({ charts = [], tables, title }: AnalysisStepRun, language: Language): CardBlock[] {
  const words = resultWords[language];
  return [
    ...charts.map(
      (spec): CardBlock => ({ kind: 'chart', spec, alt: words.labelValue(reportWords[language].chartAlt, title) }),
    ),
    ...tables.flatMap(({ name, result }): CardBlock[] => [
      ...(name ? [{ kind: 'text', text: name } as const] : []),
      result.rows.length > 0 ? reportTable(result, language) : { kind: 'text', text: words.noRows },
    ]),
  ];
}

/** The table that answers the question. One wide row is easier to read as a list. */
export function mainTableBlocks(result: Result, language: Language, maxRows?: number): CardBlock[] {
  const table = resultTable(result, describeColumns(result), resultWords[language], maxRows);
  const [row] = table.rows;
  if (!row || result.rows.length > 1 || row.length <= maxRowColumns) return [table];
  return [
    {
      ...table,
      columns: [
        { label: reportWords[language].item, align: 'left' },
        { label: reportWords[language].value, align: 'right' },
      ],
      rows: table.columns.map(({ label }, at) => [label, row[at] ?? '']),
    },
  ];
}

function reportTable(result: Result, language: Language): TableBlock {
  return resultTable(result, describeColumns(result), resultWords[language], maxReportRows);
}
