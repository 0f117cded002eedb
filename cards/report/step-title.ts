import type { AnalysisStepRun } from '../../src/analysis/analysis.js';
import { describeColumns } from '../../src/results/describe-columns.js';
import type { Language } from '../../src/text/language.js';
import { insightBlocks } from '../blocks/insight-blocks.js';
import { columnHeaderText } from '../blocks/result-table.js';
import { reportWords } from '../wording/report.js';
import { resultWords } from '../wording/result.js';

const maxTitleColumns = 4;

/** The planner's title, or else one made from what the step gave. A step's id is never shown. */
export function stepTitle(
  { title, insight, tables: [table] }: AnalysisStepRun,
  number: number,
  language: Language,
): string {
  if (title) return title;
  if (insight) return insightBlocks(insight, language).title;
  if (!table) return reportWords[language].step(number);
  const columns = describeColumns(table.result);
  const labels = columns.map((column) => columnHeaderText(column, columns, resultWords[language]));
  return labels.slice(0, maxTitleColumns).join(' · ') + (labels.length > maxTitleColumns ? ' …' : '');
}
