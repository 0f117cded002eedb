import { groupBy } from '../../group-by.js';
import type { Join } from '../model.js';
import type { Field, Subject } from './subject.js';
import { isUnique, type Survey } from './survey.js';

interface Target {
  readonly subject: Subject;
  readonly key: Field;
  /** The database says that the key is unique. */
  readonly declared: boolean;
}

const keyEnding = /(?:id|key|code|no|number|name|编号|编码|代码|号)$/;
const rowsTried = 500;
/** Real tables hold a few keys whose row has been deleted. */
const leastMatched = 0.9;

/** The joins that column names suggest and the data bears out, where the database declares none. */
export async function joinsByName(subjects: readonly Subject[], survey: Survey): Promise<Join[]> {
  const targets = subjects.flatMap(targetsOf);
  const byName = groupBy(
    targets.flatMap((target) => spellingsOf(target).map((name) => ({ name, target }))),
    ({ name }) => name,
  );
  const found = subjects.flatMap((subject) =>
    subject.fields
      .filter((field) => mayPoint(subject, field))
      .map(async (field) => {
        // `manager_staff_id` is a `staff_id` in a role.
        const tails = field.words.split(' ').map((_, at, words) => words.slice(at).join(''));
        const named = [squeeze(field.column.name), ...tails].map((name) => byName.get(name)).find(Boolean) ?? [];
        const others = [...new Set(named.map(({ target }) => target))].filter((each) => each.subject !== subject);
        const neighbours = others.filter((each) => each.subject.table.path[0] === subject.table.path[0]);
        const [target, rival] = neighbours.length > 0 ? neighbours : others;
        const isOwnKey = named.some(({ target: { key } }) => key === field);
        if (!target || rival || isOwnKey || !(await holds(subject, field, target, survey))) return [];
        const { table } = target.subject;
        return [
          {
            from: subject.table.name,
            columns: [field.column.name],
            to: table.name,
            references: [target.key.column.name],
          },
        ];
      }),
  );
  const joins = (await Promise.all(found)).flat();
  // A table has one `key` in the model file, so only one undeclared column of it can be pointed at.
  const undeclared = new Set(
    targets.filter((each) => !each.declared).map(({ subject, key }) => `${subject.table.name}\0${key.column.name}`),
  );
  const isUndeclared = ({ to, references }: Join): boolean => undeclared.has(`${to}\0${references[0]}`);
  const keys = new Map(
    joins
      .filter(isUndeclared)
      .toReversed()
      .map(({ to, references }) => [to, references[0]]),
  );
  return joins.filter((join) => !isUndeclared(join) || keys.get(join.to) === join.references[0]);
}

/** The columns that other tables could point at. */
function targetsOf(subject: Subject): Target[] {
  const { table, fields, noun } = subject;
  const unique = [table.primaryKey, ...table.uniqueKeys].filter((key) => key.length === 1).flat();
  const own = squeeze(noun);
  return fields.flatMap((key) => {
    const declared = unique.includes(key.column.name);
    const name = squeeze(key.words);
    const stem = name.replace(keyEnding, '');
    const isNamedSo = name === 'id' || name === '编号' || (stem !== name && stem === own) || isInitialled(name, noun);
    const isPrimary = declared && table.primaryKey[0] === key.column.name;
    // A key that is itself a pointer, as `user_id` in `user_profiles`, makes its table no second home for users.
    const isShortened = stem !== '' && own.startsWith(stem) && !noun.startsWith(`${stem} `);
    return isNamedSo || (isPrimary && (isShortened || stem === '')) ? [{ subject, key, declared }] : [];
  });
}

/** What a column that points at it would be called, without spaces. */
function spellingsOf({ subject: { noun, fields }, key }: Target): string[] {
  const name = squeeze(key.words);
  const ending = keyEnding.exec(name)?.[0];
  const own = squeeze(noun);
  if (isInitialled(name, noun))
    return fields.some(({ words }) => squeeze(words) === `${own}id`) ? [name] : [name, `${own}id`];
  if (ending !== name) return [name];
  if (fields.some(({ words }) => squeeze(words) === own + name)) return [];
  // `cust_id`, `dept_id`: the data decides.
  const shortened = /^[a-z]{6,}$/.test(own) && !noun.includes(' ') ? [own.slice(0, 4)] : [];
  return [own, `${own}s`, ...shortened].map((stem) => stem + name);
}

/** `uid` of users. */
function isInitialled(name: string, noun: string): boolean {
  return name === `${noun[0]}id` && !noun.includes(' ');
}

function mayPoint({ table }: Subject, { column }: Field): boolean {
  const isDeclared = table.foreignKeys.some(({ columns }) => columns.includes(column.name));
  // The file writes a join's columns as a list with commas.
  return !isDeclared && !column.name.includes(',') && (column.type === 'number' || column.type === 'text');
}

async function holds(
  from: Subject,
  field: Field,
  { subject, key, declared }: Target,
  survey: Survey,
): Promise<boolean> {
  if (field.column.type !== key.column.type) return false;
  if (!declared && !(await isUnique(subject.table, survey.name(key.column.name), survey))) return false;
  const [own, other] = [survey.name(field.column.name), survey.name(key.column.name)];
  const set = field.column.type === 'number' ? `${own} > 0` : `${own} IS NOT NULL`;
  const some = `SELECT ${own} FROM ${survey.table(from.table)} WHERE ${set} LIMIT ${rowsTried}`;
  const [row] =
    (await survey.rows(
      `SELECT count(*), count(p.${other}) FROM (${some}) c LEFT JOIN ${survey.table(subject.table)} p ON p.${other} = c.${own}`,
    )) ?? [];
  return row !== undefined && Number(row[1]) >= Number(row[0]) * leastMatched && (declared || Number(row[0]) > 0);
}

function squeeze(words: string): string {
  return words.toLowerCase().replace(/[ _]/g, '');
}
