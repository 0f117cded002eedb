import { hasNameMatching, type SampledField } from './sampled-table.js';

/** A column that marks rows which are not real business. */
export interface RowFlag {
  readonly kind: 'deleted' | 'test' | 'void';
  /** `marks`: set on such rows. `time`: says when they became so. `clears`: set on all the other rows. */
  readonly form: 'marks' | 'time' | 'clears';
}

const flagName = (english: string, chinese: string): RegExp =>
  new RegExp(
    `^((is|if|has) ?)?(${english})( (flag|flg|mark|ind|yn|status|data|user|account|order))?$|^(是否|逻辑)?已?(${chinese})(标[志记识]位?|状态|数据|账号|订单)?$`,
  );

const flagPatterns: readonly (readonly [RegExp, RowFlag])[] = [
  [flagName('deleted?|del|removed|scbz|sfsc|dr', '删除'), { kind: 'deleted', form: 'marks' }],
  [/^(deleted?|del|removed) (at|on|time|date)$|^删除时间$/, { kind: 'deleted', form: 'time' }],
  [flagName('test|testing|demo|fake', '测试'), { kind: 'test', form: 'marks' }],
  [flagName('void(ed)?|cancel(l?ed)?|invalid', '作废|取消'), { kind: 'void', form: 'marks' }],
  [/^(void(ed)?|cancel(l?ed)?) (at|on|time|date)$|^(作废|取消)时间$/, { kind: 'void', form: 'time' }],
  [flagName('valid|ok|success(ful)?|succeeded', '有效|成功'), { kind: 'void', form: 'clears' }],
];
const liveLabelPattern = /^(正常|存在|有效|正式|[未非不]..?|没有..|normal|active|valid|live|not \w+)$/i;

export function findRowFlag(field: SampledField): RowFlag | undefined {
  return flagPatterns.find(([pattern]) => hasNameMatching(field, pattern))?.[1];
}

/** The condition that keeps the rows which a flag does not mark, if its values show how. */
export function unflaggedCondition(field: SampledField, { form }: RowFlag, sql: string): string | undefined {
  const { column, values, codeLabels } = field;
  const equals = (value: string): string => {
    const literal = column.type === 'number' ? value : `'${value}'`;
    return `coalesce(${sql}, ${literal}) = ${literal}`;
  };
  if (form === 'time') {
    if (column.type === 'number') return equals('0');
    // A date far away may stand for "never".
    return column.nullable && field.profile?.nullMarkers.length === 0 ? `${sql} IS NULL` : undefined;
  }
  // Some databases store 1 for a row that is not deleted, and say so only in the comment.
  const plainAnswer = form === 'marks' ? /^(否|no)$/i : /^(是|yes)$/i;
  const labelled = [...codeLabels].find(([, word]) => liveLabelPattern.test(word) || plainAnswer.test(word))?.[0];
  if (labelled) return equals(labelled);
  if (column.type === 'boolean') return `${sql} IS NOT ${form === 'marks' ? 'TRUE' : 'FALSE'}`;
  const live = form === 'marks' ? /^(0|n|no|f|false|否)$/i : /^(1|y|yes|t|true|是)$/i;
  if (column.type !== 'number') return values.filter((value) => live.test(value)).map(equals)[0];
  // If no row of many has the usual value, the flag works in some other way.
  const isUsual = values.length < 20 || values.some((value) => live.test(value));
  return isUsual ? equals(form === 'marks' ? '0' : '1') : undefined;
}
