import type { Column } from '../../sql/schema.js';
import { judgeName } from './judge-name.js';
import { isJsonColumn, type ValueVerdict } from './judge-values.js';
import { englishWords, type Sensitivity, wordPattern } from './name-words.js';
import type { NamedTable } from './table-context.js';

/** Why a column is masked (`personal`) or hidden (`secret`). */
export interface ColumnVerdict {
  readonly sensitivity: Sensitivity;
  readonly basis:
    | 'declared'
    | 'name'
    | 'comment'
    | 'values'
    | 'not sampled'
    | 'unreadable JSON'
    | 'source'
    | 'no definition';
  /** What the values look like, or the column that it is computed from. */
  readonly detail?: string;
}

/** A comment on such a column describes what it points at or counts. */
const keyOrCount = wordPattern('id$ count$ cnt$ type$ status$ flag$ ^is ^has');

export function classifyColumn(table: NamedTable, column: Column, values?: ValueVerdict): ColumnVerdict | undefined {
  const byName = judgeName(table, column.name, column.type);
  if (byName) return { sensitivity: byName, basis: 'name' };
  const byComment = judgeComment(table, column);
  if (byComment) return { sensitivity: byComment, basis: 'comment' };
  return classifyValues(column, values);
}

export function classifyValues(column: Column, values?: ValueVerdict): ColumnVerdict | undefined {
  if (values === 'not sampled' || values === 'unreadable JSON') return { sensitivity: 'personal', basis: values };
  if (values === 'empty')
    return isJsonColumn(column) ? { sensitivity: 'personal', basis: 'unreadable JSON' } : undefined;
  if (values === undefined || values === 'ordinary') return undefined;
  const isSecret = values === 'password hashes or tokens' || values === 'JSON with secrets';
  return { sensitivity: isSecret ? 'secret' : 'personal', basis: 'values', detail: values };
}

/** Only the opening phrase names the column. The rest may mention anything: "Channel: phone, email or store". */
function judgeComment(table: NamedTable, { name, type, comment }: Column): Sensitivity | undefined {
  if (!comment || (type === 'number' && keyOrCount.test(englishWords(name)))) return undefined;
  const [opening = ''] = comment
    .normalize('NFKC')
    .trim()
    .split(/[,.:;(。、\n=]|\s\d|\d-/);
  const chinese = /[A-Za-z]*\p{Script=Han}+/u.exec(opening)?.[0];
  const english = englishWords(opening.replace(/[A-Za-z]*\p{Script=Han}+/gu, ' ').replace(/'s\b/g, ''))
    .replace(/^(the|an?) /, '')
    .replace(/date of birth/, 'birthdate');
  // "address of the store" is read as "store address".
  const [head = '', owner = ''] = english.split(
    / (?:of|for|in|on|by|per|to|from|with|that|which|who|when|where|used|is|was) /,
  );
  const isLabel = head.split(' ').length <= 4 && !/^(whether|if|true|indicates?|average|median)\b/.test(head);
  const context = { name: owner, comment: `${table.name} ${table.comment ?? ''}` };
  // A comment that is less exact than the name does not overrule it: `store_address`, commented 地址.
  const prefix = englishWords(name).split(' ').slice(0, -1).join(' ');
  return [chinese, isLabel && head]
    .map((phrase) => (phrase ? (/addr|地址/.test(phrase) ? `${prefix} ${phrase}` : phrase) : undefined))
    .map((phrase) => (phrase ? judgeName(owner ? context : table, phrase, type) : undefined))
    .find(Boolean);
}
