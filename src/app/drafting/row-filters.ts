import type { Cell } from '../../sql/result.js';
import { type DataProbe, readFewDistinctValues } from './profiling/data-probe.js';
import { hasNameMatching, type SampledField } from './profiling/sampled-table.js';
import type { TableOutline } from './profiling/table-outline.js';

/** Which of a table's rows its metrics should count. Conditions are SQL on the table, or on the event it belongs to. */
export interface MetricRowFilters {
  /** Leaves out deleted and test rows. */
  readonly activeRowConditions: readonly string[];
  /** The status column, and the condition that keeps finished sales if all its values are understood. */
  readonly status?: { readonly column: string; readonly settled?: string };
}

const deletedFlagPattern =
  /^(is )?(deleted?|del|removed|test)( flag)?$|^(是否|逻辑)?已?(删除|测试)(标[志记识]|状态|数据)?$/;
const deletedAtPattern = /^(deleted?|removed) (at|on|time|date)$|^删除时间$/;
const notDeletedLabelPattern = /^(否|正常|存在|有效|未删除?|没有删除|非测试)$/;
const completedStatusPattern =
  /^(paid|completed?|success(ful)?|succeeded|shipped|delivered|fulfilled|settled|已(支付|付款|完成|发货|收货|签收)|待(发货|收货|评价)|(支付|交易)?成功)$/i;
const incompleteStatusPattern =
  /^(unpaid|pending|cancell?ed|failed|void(ed)?|draft|expired|[未待](支付|付款)|已(取消|关闭)|(支付|交易)?失败)$/i;

export async function inferRowFilters(
  profile: TableOutline,
  parent: TableOutline | undefined,
  probe: DataProbe,
): Promise<MetricRowFilters> {
  const owners = parent ? [profile, parent] : [profile];
  const columnSql = (owner: TableOutline, { column }: SampledField): string =>
    (owner === profile ? '' : `${probe.tableSql(owner.table)}.`) + probe.columnSql(column.name);
  const live = owners.flatMap((owner) =>
    owner.fields.flatMap((field) => activeRowCondition(field, columnSql(owner, field)) ?? []),
  );

  const [first, second] = owners.flatMap((owner) =>
    owner.fields.filter((field) => isStatus(field)).map((field) => ({ owner, field })),
  );
  if (!first) return { activeRowConditions: live };
  const column = columnSql(first.owner, first.field);
  const values = second ? undefined : await readFewDistinctValues(first.owner.table, first.field, probe);
  const sales = findCompletedStatuses(values, first.field)?.map((value) => literal(value, first.field));
  return { activeRowConditions: live, status: { column, settled: sales && `${column} IN (${sales.join(', ')})` } };
}

function activeRowCondition(field: SampledField, sql: string): string | undefined {
  const { column, values, codeLabels } = field;
  const [isFlag, isTime] = [hasNameMatching(field, deletedFlagPattern), hasNameMatching(field, deletedAtPattern)];
  // Some databases store 1 for a row that is not deleted, and say so only in the comment.
  if (isFlag && codeLabels.size > 0) {
    const live = [...codeLabels].find(([, word]) => notDeletedLabelPattern.test(word))?.[0];
    if (live) return `coalesce(${sql}, ${literal(live, field)}) = ${literal(live, field)}`;
  }
  if (column.type === 'boolean' && isFlag) return `${sql} IS NOT TRUE`;
  if (column.type === 'number' && (isFlag || isTime)) return `coalesce(${sql}, 0) = 0`;
  if (isTime && column.nullable) return `${sql} IS NULL`;
  const no = column.type === 'text' && isFlag && values.find((value) => /^(0|n|no|f|false|否)$/i.test(value));
  return no ? `coalesce(${sql}, '${no}') = '${no}'` : undefined;
}

function isStatus(field: SampledField): boolean {
  const { words } = field;
  const isAddress = /\b(billing|shipping|ship|address|addr)\b/.test(words);
  return (
    !isAddress &&
    !hasNameMatching(field, deletedFlagPattern) &&
    hasNameMatching(field, /\b(status|state|cancel\w*|void\w*|is paid)\b|状态/)
  );
}

function findCompletedStatuses(
  values: readonly Cell[] | undefined,
  { codeLabels }: SampledField,
): string[] | undefined {
  const means = (pattern: RegExp, value: Cell): value is string =>
    value !== null && [value, codeLabels.get(value) ?? ''].some((word) => pattern.test(word));
  // Include the codes listed in the comment, because future rows may use them.
  const all = values && [...new Set([...values, ...codeLabels.keys()])];
  const sales = (all ?? []).filter((value) => means(completedStatusPattern, value)).sort();
  const understood = all?.every(
    (value) => means(completedStatusPattern, value) || means(incompleteStatusPattern, value),
  );
  return understood && sales.length > 0 ? sales : undefined;
}

/** Does not escape. Use it only for values matched by a pattern in this file, which contain no quotes. */
function literal(value: string, { column }: SampledField): string {
  return column.type === 'number' ? value : `'${value}'`;
}
