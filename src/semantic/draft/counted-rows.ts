import type { Cell } from '../../results/result.js';
import type { Profile } from './profile.js';
import type { Field } from './subject.js';
import { allValues, type Survey } from './survey.js';

/** Which of a table's rows its metrics should count. Conditions are SQL on the table, or on the event it belongs to. */
export interface CountedRows {
  /** Leaves out deleted and test rows. */
  readonly live: readonly string[];
  /** The status column, and the condition that keeps finished sales if all its values are understood. */
  readonly status?: { readonly column: string; readonly settled?: string };
}

const struckOut = /^(is )?(deleted?|del|removed|test)( flag)?$|^(是否)?(删除|测试)(标[志记识])?$/;
const struckOutAt = /^(deleted?|removed) (at|on|time|date)$|^删除时间$/;
const settled =
  /^(paid|completed?|success(ful)?|succeeded|shipped|delivered|fulfilled|settled|已(支付|付款|完成|发货|收货|签收)|(支付|交易)?成功)$/i;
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
  const kept = settledAmong(values)?.map(survey.reader.dialect.quoteText);
  return { live, status: { column, settled: kept && `${column} IN (${kept.join(', ')})` } };
}

function liveTest({ column, words, values }: Field, sql: string): string | undefined {
  if (column.type === 'boolean' && struckOut.test(words)) return `${sql} IS NOT TRUE`;
  if (column.type === 'number' && (struckOut.test(words) || struckOutAt.test(words))) return `coalesce(${sql}, 0) = 0`;
  if (struckOutAt.test(words) && column.nullable) return `${sql} IS NULL`;
  const no =
    column.type === 'text' && struckOut.test(words) && values.find((value) => /^(0|n|no|f|false|否)$/i.test(value));
  return no ? `coalesce(${sql}, '${no}') = '${no}'` : undefined;
}

function isStatus({ words }: Field): boolean {
  const isPlace = /\b(billing|shipping|ship|address|addr)\b/.test(words);
  return !isPlace && /\b(status|state|cancel\w*|void\w*|is paid)\b|状态/.test(words);
}

function settledAmong(values: readonly Cell[] | undefined): string[] | undefined {
  const kept = (values ?? []).flatMap((value) => (value && settled.test(value) ? value : [])).sort();
  const understood = values?.every((value) => value && (settled.test(value) || unsettled.test(value)));
  return understood && kept.length > 0 ? kept : undefined;
}
