import { columnSensitivity } from '../../access/sensitivity/column-sensitivity.js';
import type { GuardedSql } from '../../guard/guarded-sql.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { Result } from '../../sql/result.js';
import type { Language } from '../../text/language.js';
import type { Agent } from '../agent.js';
import type { ClarificationRequest } from '../outcome.js';
import { readingWords } from './reading-words.js';

/** With more values than this, the buttons offer a breakdown instead. */
const maxValueOptions = 4;

/** The question about how to read a file that these statements depend on, if one is still open. */
export function askAboutReading(
  statements: readonly GuardedSql[],
  { fileReadings, files, model, schema }: Agent,
  language: Language,
  query?: MetricQuery,
): ClarificationRequest | undefined {
  const read = statements.flatMap(({ columns }) => columns);
  for (const { name, questions = [] } of fileReadings?.tables ?? []) {
    const onTable = statements.filter(({ tables }) => tables.includes(name));
    const isRead = (wanted?: string): boolean => read.some(({ table, column }) => table === name && column === wanted);
    const question = questions.find(({ columns, namedBy }) =>
      columns ? columns.some(isRead) && !isRead(namedBy?.column) : onTable.length > 0,
    );
    if (!question) continue;
    // Grants apply to a `file:` datasource, so only the cells of an upload with no masked column are quoted.
    const own = requireTable(schema, name);
    const mayQuote = files && !own.columns.some((column) => columnSensitivity(own, column, model));
    const isLimited = onTable.some(({ limitedTables, minGroupSize }) => limitedTables.length > 0 || minGroupSize);
    const words = readingWords[language];
    const place = words.place(name, isLimited ? undefined : question.line, mayQuote ? question.value : undefined);
    const { namedBy } = question;
    const dimension = model.dimensions.find(({ reads }) =>
      reads.some(({ table, column }) => table === name && column === namedBy?.column),
    );
    const narrowed = namedBy
      ? listMeasureOptions(mayQuote ? namedBy.values : [], words.separately, query, dimension?.name)
      : [];
    return {
      kind: 'clarify',
      by: 'matcher',
      text: words.questions[question.kind](place, namedBy?.column ?? question.columns?.[0] ?? ''),
      options: [
        ...narrowed,
        ...question.options.map((option) => ({ label: words.options[option], readings: { [question.id]: option } })),
      ],
    };
  }
  return undefined;
}

/** These change the query and not the file. Where there is no metric query to change, the model gets the reply. */
function listMeasureOptions(
  values: readonly string[],
  separately: string,
  query?: MetricQuery,
  field?: string,
): ClarificationRequest['options'] {
  const option = (label: string, change: (field: string) => Partial<MetricQuery>) => ({
    label,
    readings: {},
    query: query && field ? { ...query, ...change(field) } : undefined,
  });
  if (values.length === 0 || values.length > maxValueOptions)
    return [option(separately, (name) => ({ by: [...(query?.by ?? []), name] }))];
  return values.map((value) =>
    option(value, (name) => ({ filters: [...(query?.filters ?? []), { field: name, op: 'in', values: [value] }] })),
  );
}

/** A result that lists a file's different measures as rows has no total and no shares. */
export function withoutTotalOfMeasures(result: Result, { tables }: GuardedSql, { fileReadings }: Agent): Result {
  const questions = fileReadings?.tables.flatMap((table) => (tables.includes(table.name) && table.questions) || []);
  if (!questions?.some(({ namedBy }) => result.columns.some(({ name }) => name === namedBy?.column))) return result;
  const columns = result.columns.map((column) => (column.additive ? { ...column, additive: false } : column));
  return { ...result, columns };
}
