import { countValues, type DataProbe } from './profiling/data-probe.js';
import { findRowFlag, type RowFlag, unflaggedCondition } from './profiling/row-flags.js';
import { hasNameMatching, type SampledField } from './profiling/sampled-table.js';
import { findStatusMeaning, tradeTablePattern } from './profiling/status-meaning.js';
import type { TableOutline } from './profiling/table-outline.js';

/** A test of a column against some of its codes. */
export interface CodeCondition {
  readonly field: SampledField;
  readonly codes: readonly string[];
  readonly excludes: boolean;
}

/** Which of a table's rows its metrics should count. Conditions are SQL on the table, or on the event it belongs to. */
export interface MetricRowFilters {
  readonly conditions: readonly string[];
  /** A status column that may mark rows which should not count, and whose values are not understood. */
  readonly unclearStatus?: string;
  /** Some rows that count are still owed. */
  readonly countsDebts?: boolean;
}

const maxStatuses = 20;
/** Rows that count as soon as they exist, whatever becomes of them. */
export const requestTablePattern =
  /\b(application|request|ticket|complaint|case|claim|lead|opportunity|task|call|review|visit|session|event|log|loan|exception|incident)$|(申请|进件|工单|投诉|案件|线索|商机|任务|评价|日志|借据)$/;

/**
 * The table's own `filter`, which also hides the rows that point at these. A deleted customer's orders still count, so
 * only a test flag hides a thing.
 */
export function draftTableFilter(outline: TableOutline, probe: DataProbe): string {
  const kinds: RowFlag['kind'][] = outline.category === 'thing' ? ['test'] : ['deleted', 'test'];
  return flagConditions(outline, kinds, ({ column }) => probe.columnSql(column.name)).join(' AND ');
}

/** `learned` gives the conditions that the company's own queries put on a table, which replace the guesses. */
export async function inferRowFilters(
  outline: TableOutline,
  parent: TableOutline | undefined,
  learned: (owner: TableOutline) => readonly CodeCondition[],
  probe: DataProbe,
): Promise<MetricRowFilters> {
  const parts = (parent ? [outline, parent] : [outline]).map(async (owner): Promise<MetricRowFilters> => {
    const sqlOf = ({ column }: SampledField): string =>
      (owner === outline ? '' : `${probe.tableSql(owner.table)}.`) + probe.columnSql(column.name);
    if (owner.category === 'thing') return { conditions: flagConditions(owner, ['deleted'], sqlOf) };
    const isRequest = hasNameMatching(owner, requestTablePattern);
    const known = learned(owner);
    const statuses = known.length > 0 || isRequest ? [] : findDecidingStatuses(owner);
    const judged = await Promise.all(statuses.map((field) => judgeStatus(owner, field, probe)));
    const conditions = [...known, ...judged.flatMap((each) => (each?.codes.length ? each : []))];
    return {
      conditions: [
        ...(isRequest ? [] : flagConditions(owner, ['void'], sqlOf)),
        ...conditions.map((condition) => codeConditionSql(condition, sqlOf(condition.field), probe)),
      ],
      unclearStatus: statuses.filter((_, at) => !judged[at]).map(sqlOf)[0],
      countsDebts: judged.some((each) => each?.countsDebts),
    };
  });
  const all = await Promise.all(parts);
  return {
    conditions: all.flatMap(({ conditions }) => conditions),
    unclearStatus: all.find(({ unclearStatus }) => unclearStatus)?.unclearStatus,
    countsDebts: all.some(({ countsDebts }) => countsDebts),
  };
}

export function codeConditionSql({ field, codes, excludes }: CodeCondition, sql: string, probe: DataProbe): string {
  const list = codes.map((code) => probe.literalSql(code, field.column)).join(', ');
  if (codes.length === 1) return `${sql} ${excludes ? '<>' : '='} ${list}`;
  return `${sql} ${excludes ? 'NOT IN' : 'IN'} (${list})`;
}

function flagConditions(
  { fields }: TableOutline,
  kinds: readonly RowFlag['kind'][],
  sqlOf: (field: SampledField) => string,
): string[] {
  return fields.flatMap((field) => {
    const flag = findRowFlag(field);
    return (flag && kinds.includes(flag.kind) && unflaggedCondition(field, flag, sqlOf(field))) || [];
  });
}

export function isStatus(field: SampledField): boolean {
  const isAddress = /\b(billing|shipping|ship|address|addr)\b.* state$/.test(field.words);
  return (
    !isAddress && !findRowFlag(field) && hasNameMatching(field, /\b(status|state|stat|zt|is paid)( code| id)?$|状态$/)
  );
}

/** The row's own status, and for a sale that of its payment. Other statuses say how far it has come. */
function findDecidingStatuses(owner: TableOutline): SampledField[] {
  const statuses = owner.fields.filter(isStatus);
  const isOwn = ({ words }: SampledField): boolean =>
    words
      .split(' ')
      .slice(0, -1)
      .every((word) => owner.noun.includes(word));
  const own = statuses.find(isOwn) ?? statuses[0];
  const isTrade = hasNameMatching(owner, tradeTablePattern);
  return statuses.filter((field) => field === own || (isTrade && hasNameMatching(field, /\bpa(y|id)|支付|付款/)));
}

/** The values whose rows do not count. Undefined if some value's meaning is not known. */
async function judgeStatus(
  owner: TableOutline,
  field: SampledField,
  probe: DataProbe,
): Promise<(CodeCondition & { countsDebts: boolean }) | undefined> {
  const counts = await countValues(owner.table, field, maxStatuses + 1, probe);
  // Include the codes listed in the comment, because future rows may use them.
  const values = [...new Set([...counts.keys(), ...field.codeLabels.keys()])];
  if (values.length > maxStatuses) return undefined;
  const meanings = values.map((value) =>
    value === null ? undefined : findStatusMeaning(field.codeLabels.get(value) ?? value, owner),
  );
  if (meanings.includes(undefined)) return undefined;
  const codes = values.flatMap((value, at) => (value !== null && meanings[at] === 'void' ? value : []));
  return { field, codes: codes.sort(), excludes: true, countsDebts: meanings.includes('owed') };
}
