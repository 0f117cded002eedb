import type { Outcome } from '../src/agent/outcome.js';
import type { Language } from '../src/language.js';
import { exportResult } from '../src/results/export.js';
import { fileStem } from './file-stem.js';
import { resultHeaders } from './result-table.js';
import { answerWords } from './wording/answer.js';
import { titleOf } from './work-fields.js';

/** An answer's rows as a file, named after its question. A file has no notes, so its name says if it was cut off. */
export async function fileOf(
  { answer, format }: Extract<Outcome, { kind: 'file' }>,
  language: Language,
): Promise<{ name: string; bytes: Buffer }> {
  const { result } = answer;
  const stem = fileStem(titleOf(answer, language), 'export');
  const cut = result.truncated ? ` (${answerWords[language].firstRowsOnly(result.rows.length)})` : '';
  return {
    name: `${stem}${cut}.${format}`,
    bytes: await exportResult(result, format, language, resultHeaders(result, language)),
  };
}
