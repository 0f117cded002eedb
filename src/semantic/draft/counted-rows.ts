import type { Cell } from '../../results/result.js';
import type { Profile } from './profile.js';
import { type Field, isCalled } from './subject.js';
import { allValues, type Survey } from './survey.js';

/** Which of a table's rows its metrics should count. Conditions are SQL on the table, or on the event it belongs to. */
export interface CountedRows {
  /** Leaves out deleted and test rows. */
  readonly live: readonly string[];
  /** The status column, and the condition that keeps finished sales if all its values are understood. */
  readonly status?: { readonly column: string; readonly settled?: string };
}

const struckOut = /^(is )?(deleted?|del|removed|test)( flag)?$|^(是否|逻辑)?已?(删除|测试)(标[志记识]|状态|数据)?$/;
const struckOutAt = /^(deleted?|removed) (at|on|time|date)$|^删除时间$/;
const kept = /^(否|正常|存在|有效|未删除?|没有删除|非测试)$/;
const settled =
  /^(paid|completed?|success(ful)?|succeeded|shipped|delivered|fulfilled|settled|已(支付|付款|完成|发货|收货|签收)|待(发货|收货|评价)|(支付|交易)?成功)$/i;
const unsettled =
  /^(unpaid|pending|cancell?ed|failed|void(ed)?|draft|expired|[未待](支付|付款)|已(取消|关闭)|(支付|交易)?失败)$/i;

export async function countedRows(profile: Profile, parent: Profile | undefined, survey: Survey): Promise<CountedRows> {
  const owners = parent ? [profile, parent] : [profile];
  const spell = (owner: Profile, { column }: Field): string =>
    (owner === profile ? '' : `${survey.table(owner.table)}.`) + survey.name(column.name);
  const live = owners.flatMap((owner) => owner.fields.flatMap((field) => liveTest(field, spell(owner, field)) ?? []));

  const [first, second] = owners.flatMap((owner) =>
    owner.fields.filter((field) => isStatus(field)).map((field) => ({ owner, field })),
  );
  if (!first) return { live };
  const column = spell(first.owner, first.field);
  const values = second ? undefined : await allValues(first.owner.table, first.field.column, survey);
  const sales = settledAmong(values, first.field)?.map((value) => literal(value, first.field));
  return { live, status: { column, settled: sales && `${column} IN (${sales.join(', ')})` } };
}

function liveTest(field: Field, sql: string): string | undefined {
  const { column, values, codes } = field;
  const [isFlag, isTime] = [isCalled(field, struckOut), isCalled(field, struckOutAt)];
  // Some databases keep 1 for a live row, and say so only in the comment.
  if (isFlag && codes.size > 0) {
    const live = [...codes].find(([, word]) => kept.test(word))?.[0];
    if (live) return `coalesce(${sql}, ${literal(live, field)}) = ${literal(live, field)}`;
  }
  if (column.type === 'boolean' && isFlag) return `${sql} IS NOT TRUE`;
  if (column.type === 'number' && (isFlag || isTime)) return `coalesce(${sql}, 0) = 0`;
  if (isTime && column.nullable) return `${sql} IS NULL`;
  const no = column.type === 'text' && isFlag && values.find((value) => /^(0|n|no|f|false|否)$/i.test(value));
  return no ? `coalesce(${sql}, '${no}') = '${no}'` : undefined;
}

function isStatus(field: Field): boolean {
  const { words } = field;
  const isPlace = /\b(billing|shipping|ship|address|addr)\b/.test(words);
  return (
    !isPlace && !isCalled(field, struckOut) && isCalled(field, /\b(status|state|cancel\w*|void\w*|is paid)\b|状态/)
  );
}

function settledAmong(values: readonly Cell[] | undefined, { codes }: Field): string[] | undefined {
  const means = (pattern: RegExp, value: Cell): value is string =>
    value !== null && [value, codes.get(value) ?? ''].some((word) => pattern.test(word));
  // A code that no row has yet will have some.
  const all = values && [...new Set([...values, ...codes.keys()])];
  const sales = (all ?? []).filter((value) => means(settled, value)).sort();
  const understood = all?.every((value) => means(settled, value) || means(unsettled, value));
  return understood && sales.length > 0 ? sales : undefined;
}

/** Only for a code or a word that a pattern here has matched, which holds no quote. */
function literal(value: string, { column }: Field): string {
  return column.type === 'number' ? value : `'${value}'`;
}
