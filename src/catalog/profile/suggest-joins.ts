import { groupBy } from '../../base/group-by.js';
import type { Join, Table } from '../../sql/schema.js';
import { normalizeKeyName } from '../search/table-graph.js';
import { type ColumnWords, type TableWords, toTableWords } from './table-words.js';

interface JoinTarget {
  readonly owner: TableWords;
  readonly key: ColumnWords;
}

const keySuffixPattern = /(?:id|key|code|no|number|name|编号|编码|代码|号)$/;

/** The joins that have no foreign key, but that the columns' names suggest. Only the rows can confirm them. */
export function suggestJoins(tables: readonly Table[]): Join[] {
  const all = toTableWords(tables);
  const byName = groupBy(
    all.flatMap(findJoinTargets).flatMap((target) => foreignKeyNames(target).map((name) => ({ name, target }))),
    ({ name }) => name,
  );
  function suggest(owner: TableWords, field: ColumnWords): Join[] {
    // Try each suffix of the name: `manager_staff_id` is a `staff_id` with a role prefix.
    const tails = field.words.split(' ').map((_, at, words) => words.slice(at).join(''));
    const named = [normalizeKeyName(field.column.name), ...tails].map((name) => byName.get(name)).find(Boolean) ?? [];
    const others = [...new Set(named.map(({ target }) => target))].filter((each) => each.owner !== owner);
    const neighbours = others.filter((each) => each.owner.table.path[0] === owner.table.path[0]);
    const [target, secondTarget] = neighbours.length > 0 ? neighbours : others;
    const isOwnKey = named.some(({ target: { key } }) => key === field);
    if (!target || secondTarget || isOwnKey || field.column.type !== target.key.column.type) return [];
    const [from, to] = [owner.table.name, target.owner.table.name];
    return [{ from, columns: [field.column.name], to, references: [target.key.column.name] }];
  }
  return all.flatMap((owner) =>
    owner.fields.filter((field) => canBeForeignKey(owner, field)).flatMap((field) => suggest(owner, field)),
  );
}

/** The columns that other tables could point at. */
function findJoinTargets(owner: TableWords): JoinTarget[] {
  const { table, fields, noun } = owner;
  const unique = [table.primaryKey, ...table.uniqueKeys].filter((key) => key.length === 1).flat();
  const own = normalizeKeyName(noun);
  return fields.flatMap((key) => {
    const declared = unique.includes(key.column.name);
    const name = normalizeKeyName(key.words);
    const stem = name.replace(keySuffixPattern, '');
    const hasKeyName =
      name === 'id' || name === '编号' || (stem !== name && stem === own) || isInitialPlusId(name, noun);
    const isPrimary = declared && table.primaryKey[0] === key.column.name;
    // A primary key that is also a foreign key, like `user_id` in `user_profiles`, is not a join target for users.
    const isShortened = stem !== '' && own.startsWith(stem) && !noun.startsWith(`${stem} `);
    return hasKeyName || (isPrimary && (isShortened || stem === '')) ? [{ owner, key }] : [];
  });
}

/** What a column that points at it would be called, without spaces. */
function foreignKeyNames({ owner: { noun, fields }, key }: JoinTarget): string[] {
  const name = normalizeKeyName(key.words);
  const ending = keySuffixPattern.exec(name)?.[0];
  const own = normalizeKeyName(noun);
  if (isInitialPlusId(name, noun))
    return fields.some(({ words }) => normalizeKeyName(words) === `${own}id`) ? [name] : [name, `${own}id`];
  if (ending !== name) return [name];
  if (fields.some(({ words }) => normalizeKeyName(words) === own + name)) return [];
  // Also try abbreviations such as `cust_id`. The join is verified against the data later.
  const shortened = /^[a-z]{6,}$/.test(own) && !noun.includes(' ') ? [own.slice(0, 4)] : [];
  return [own, `${own}s`, ...shortened].map((stem) => stem + name);
}

/** For example, `uid` in a users table. */
function isInitialPlusId(name: string, noun: string): boolean {
  return name === `${noun[0]}id` && !noun.includes(' ');
}

function canBeForeignKey({ table }: TableWords, { column }: ColumnWords): boolean {
  const isDeclared = table.foreignKeys.some(({ columns }) => columns.includes(column.name));
  // The file writes a join's columns as a list with commas.
  return !isDeclared && !column.name.includes(',') && (column.type === 'number' || column.type === 'text');
}
