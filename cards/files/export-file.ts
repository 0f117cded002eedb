import type { TurnOutcome } from '../../src/agent/outcome.js';
import { exportResult } from '../../src/results/export-result.js';
import type { Language } from '../../src/text/language.js';
import { queryRunTitle } from '../blocks/query-summary.js';
import { resultHeaders } from '../blocks/result-table.js';
import { answerWords } from '../wording/answer.js';
import { safeFileName } from './safe-file-name.js';

/**
 * An answer's rows as a file, named after its question. A file cannot carry notes, so its name says when the rows were
 * truncated.
 */
export async function buildExportFile(
  { answer, format }: Extract<TurnOutcome, { kind: 'file' }>,
  language: Language,
): Promise<{ name: string; bytes: Buffer }> {
  const { result } = answer;
  const stem = safeFileName(queryRunTitle(answer, language), 'export');
  const truncationSuffix = result.truncated ? ` (${answerWords[language].firstRowsOnly(result.rows.length)})` : '';
  return {
    name: `${stem}${truncationSuffix}.${format}`,
    bytes: await exportResult(result, format, language, resultHeaders(result, language)),
  };
}
