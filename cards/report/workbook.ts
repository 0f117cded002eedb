import type { Analysis } from '../../src/analysis/analysis.js';
import { exportWorkbook, type NamedResult } from '../../src/results/export-result.js';
import type { Language } from '../../src/text/language.js';
import { resultHeaders } from '../blocks/result-table.js';
import { answerWords } from '../wording/answer.js';
import { reportWords } from '../wording/report.js';
import { stepTitle } from './step-title.js';

const summaryName: Record<Language, string> = { en: 'Summary', 'zh-CN': '摘要' };

/** A sheet for each table of the analysis, then one of its findings and notes. */
export function buildAnalysisWorkbook(
  { question, findings, recommendations, steps }: Analysis,
  notes: readonly string[],
  language: Language,
): Promise<Buffer> {
  const tables = steps
    .map((step, at) => ({ ...step, title: stepTitle(step, at + 1, language) }))
    .flatMap(({ title, insight, tables: made }): NamedResult[] =>
      (insight ? [{ name: question, result: insight.result }] : made).map(({ name, result }) => ({
        name: steps.length > 1 && insight ? title : (name ?? title),
        result,
        headers: resultHeaders(result, language),
      })),
    );
  const cuts = tables
    .filter(({ result }) => result.truncated)
    .map(({ name, result }) => `${name}: ${answerWords[language].firstRowsOnly(result.rows.length)}`);
  const lines = [
    ...[...findings, ...recommendations].map(({ text, proposes }) =>
      proposes ? reportWords[language].withProposal(text) : text,
    ),
    ...notes,
    ...cuts,
  ];
  const summary: NamedResult = {
    name: summaryName[language],
    headers: [question],
    result: { columns: [{ name: question, type: 'text' }], rows: lines.map((line) => [line]), truncated: false },
  };
  return exportWorkbook([...tables, summary], language);
}
