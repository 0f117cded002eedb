import { ignoreProblem } from '../../base/problem.js';
import { findAggregatedNumbers } from '../../sql/number-operands.js';
import { parseSqlExpression } from '../../sql/parser/parse.js';
import { type ColumnRef, isTimeOrDuration } from '../../sql/schema.js';
import { columnPath } from '../../sql/tree.js';
import { metricParts, replaceParts } from '../metrics/metric-parts.js';
import type { MetricPart, SemanticModel } from '../model.js';
import { columnByRef } from '../schema-lookup.js';
import { readTimeValues, type TimeValueReader } from './time/time-values.js';

const sampledValues = 200;

/**
 * Marks each metric that computes with a column of words, which MySQL and SQLite would count as 0 with no error. Numbers
 * that are stored as text add up rightly, so the values decide. No value is kept.
 */
export async function detectSummedText(model: SemanticModel, reader: TimeValueReader): Promise<SemanticModel> {
  const { dialect, schema } = reader;
  const mayHoldWords = (ref: ColumnRef): boolean => {
    const column = columnByRef(schema, ref);
    return column.type === 'text' && !isTimeOrDuration(column) && !/money|json|\[/.test(column.nativeType);
  };
  const holdsWords = async (ref: ColumnRef): Promise<boolean> => {
    const values = await readTimeValues(
      ref,
      reader,
      ({ name, rows, asStored }) => `SELECT ${asStored(name)} ${rows} ${dialect.limitClause(sampledValues)}`,
    );
    // A few marks for "unknown", such as N/A, leave a sum right. Digits with a comma do not: 1,200 is read as 1.
    const words = values?.filter((value) => Number.isNaN(Number(value))) ?? [];
    return words.length > (values?.length ?? 0) / 2 || words.some((word) => /\d/.test(word));
  };
  const mark = async (part: MetricPart): Promise<MetricPart> => {
    const texts = part.reads.filter(mayHoldWords);
    const expr = texts.length > 0 && ignoreProblem(() => parseSqlExpression(part.sql, dialect.grammar).expr);
    const names = new Set(findAggregatedNumbers(expr).map((each) => columnPath(each)?.at(-1)?.name.toLowerCase()));
    for (const ref of texts)
      if (names.has(ref.column.toLowerCase()) && (await holdsWords(ref)))
        return { ...part, textUsedAsNumber: ref.column };
    return part;
  };
  return { ...model, metrics: replaceParts(model.metrics, await Promise.all(metricParts(model.metrics).map(mark))) };
}
