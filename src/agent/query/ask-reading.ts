import type { GuardedSql } from '../../guard/guarded-sql.js';
import type { Language } from '../../text/language.js';
import type { Agent } from '../agent.js';
import type { ClarificationRequest } from '../outcome.js';
import { readingWords } from './reading-words.js';

/** The question about how to read a file that these statements depend on, if one is still open. */
export function askAboutReading(
  statements: readonly GuardedSql[],
  { fileReadings, files, model }: Agent,
  language: Language,
): ClarificationRequest | undefined {
  const read = statements.flatMap(({ columns }) => columns);
  for (const { name, questions = [] } of fileReadings?.tables ?? []) {
    const onTable = statements.filter(({ tables }) => tables.includes(name));
    const question = questions.find(({ columns }) =>
      columns ? read.some(({ table, column }) => table === name && columns.includes(column)) : onTable.length > 0,
    );
    if (!question) continue;
    // Grants apply to a `file:` datasource, so only the cells of an upload with no masked column are quoted.
    const mayQuote = files && !model.tables.some((table) => table.name === name && table.columns.length > 0);
    const isLimited = onTable.some(({ limitedTables, minGroupSize }) => limitedTables.length > 0 || minGroupSize);
    const words = readingWords[language];
    const place = words.place(name, isLimited ? undefined : question.line, mayQuote ? question.value : undefined);
    return {
      kind: 'clarify',
      by: 'matcher',
      text: words.questions[question.kind](place, question.columns?.[0] ?? ''),
      options: question.options.map((option) => ({
        label: words.options[option],
        readings: { [question.id]: option },
      })),
    };
  }
  return undefined;
}
