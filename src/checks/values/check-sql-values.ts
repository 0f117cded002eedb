import type { ValueSource } from '../../catalog/value-lookup.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import { spellingKey } from '../../text/spellings.js';
import type { CheckFinding } from '../check-finding.js';
import { type ProbeOptions, runProbeQuery } from '../probe.js';
import { findTextComparisons, type TextComparison } from './text-comparisons.js';
import {
  findEquivalentValues,
  maxMissingValueSearches,
  searchMissingValue,
  unknownValueFinding,
} from './unknown-value.js';

export interface ValueCheckContext extends ProbeOptions {
  readonly values: ValueSource;
  /** False keeps stored values out of every `repair`. */
  readonly valuesToModel?: boolean;
}

/** Finds text literals that are compared with a column but never occur in it, in any spelling. */
export async function checkSqlValues(
  blocks: readonly SelectBlock[],
  context: ValueCheckContext,
): Promise<CheckFinding[]> {
  const { reader, values, valuesToModel = true } = context;
  const distinct = new Map(
    blocks
      .flatMap(findTextComparisons)
      .map((each) => [JSON.stringify([each.table.name, each.column.name, each.value]), each]),
  );
  let searches = 0;
  const findings = [...distinct.values()].map(async (comparison): Promise<CheckFinding[]> => {
    const { table, column, value, negated, partly } = comparison;
    const field = { table: table.name, column: column.name };
    const sample = await values.ofColumn(field);
    const matches = (each: string): boolean =>
      partly ? spellingKey(each).includes(spellingKey(value)) : spellingKey(each) === spellingKey(value);
    if (sample.values.length === 0 || sample.values.some(matches) || ++searches > maxMissingValueSearches) return [];
    const missing = partly
      ? (await isPatternMissing(comparison, context)) && sample
      : await searchMissingValue(field, value, sample, context);
    if (!missing) return [];

    const dimension = reader.model.dimensions.find(
      ({ reads: [read, ...more] }) => more.length === 0 && read?.table === table.name && read.column === column.name,
    );
    const meant = findEquivalentValues(value, missing.values, dimension?.values ?? {}).find((each) =>
      missing.values.includes(each),
    );
    const finding = unknownValueFinding(
      { field: `${table.name}.${column.name}`, value, meant },
      missing,
      valuesToModel,
    );
    // Excluding a value that does not exist is harmless, unless a similar value was meant.
    return negated && !('near' in finding) ? [] : [finding];
  });
  return (await Promise.all(findings)).flat();
}

async function isPatternMissing({ table, column, value }: TextComparison, context: ProbeOptions): Promise<boolean> {
  const { quoteName, quoteText, limitClause } = context.reader.dialect;
  const test = `${quoteName(column.name)} LIKE ${quoteText(`%${value}%`)}`;
  const sql = `SELECT 1 FROM ${table.path.map(quoteName).join('.')} WHERE ${test} ${limitClause(1)}`;
  return (await runProbeQuery(sql, 'free', context))?.rows.length === 0;
}
