import { groupBy } from '../../../base/group-by.js';
import type { Join } from '../../../sql/schema.js';
import { type DataProbe, hasUniqueValues } from './data-probe.js';
import type { SampledField, SampledTable } from './sampled-table.js';

interface JoinTarget {
  readonly sampledTable: SampledTable;
  readonly key: SampledField;
  readonly isDeclaredUnique: boolean;
}

const keySuffixPattern = /(?:id|key|code|no|number|name|编号|编码|代码|号)$/;
const joinSampleRows = 500;
/** Below 1, because real tables have a few keys whose referenced row was deleted. */
const minMatchRatio = 0.9;

/** Finds undeclared joins that column names suggest and the data confirms. */
export async function inferJoins(sampledTables: readonly SampledTable[], probe: DataProbe): Promise<Join[]> {
  const targets = sampledTables.flatMap(findJoinTargets);
  const byName = groupBy(
    targets.flatMap((target) => foreignKeyNames(target).map((name) => ({ name, target }))),
    ({ name }) => name,
  );
  const found = sampledTables.flatMap((sampledTable) =>
    sampledTable.fields
      .filter((field) => canBeForeignKey(sampledTable, field))
      .map(async (field) => {
        // Try each suffix of the name: `manager_staff_id` is a `staff_id` with a role prefix.
        const tails = field.words.split(' ').map((_, at, words) => words.slice(at).join(''));
        const named = [compactName(field.column.name), ...tails].map((name) => byName.get(name)).find(Boolean) ?? [];
        const others = [...new Set(named.map(({ target }) => target))].filter(
          (each) => each.sampledTable !== sampledTable,
        );
        const neighbours = others.filter((each) => each.sampledTable.table.path[0] === sampledTable.table.path[0]);
        const [target, secondTarget] = neighbours.length > 0 ? neighbours : others;
        const isOwnKey = named.some(({ target: { key } }) => key === field);
        if (!target || secondTarget || isOwnKey || !(await dataSupportsJoin(sampledTable, field, target, probe)))
          return [];
        const { table } = target.sampledTable;
        return [
          {
            from: sampledTable.table.name,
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
    targets
      .filter((each) => !each.isDeclaredUnique)
      .map(({ sampledTable, key }) => `${sampledTable.table.name}\0${key.column.name}`),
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
function findJoinTargets(sampledTable: SampledTable): JoinTarget[] {
  const { table, fields, noun } = sampledTable;
  const unique = [table.primaryKey, ...table.uniqueKeys].filter((key) => key.length === 1).flat();
  const own = compactName(noun);
  return fields.flatMap((key) => {
    const declared = unique.includes(key.column.name);
    const name = compactName(key.words);
    const stem = name.replace(keySuffixPattern, '');
    const hasKeyName =
      name === 'id' || name === '编号' || (stem !== name && stem === own) || isInitialPlusId(name, noun);
    const isPrimary = declared && table.primaryKey[0] === key.column.name;
    // A primary key that is also a foreign key, like `user_id` in `user_profiles`, is not a join target for users.
    const isShortened = stem !== '' && own.startsWith(stem) && !noun.startsWith(`${stem} `);
    return hasKeyName || (isPrimary && (isShortened || stem === ''))
      ? [{ sampledTable, key, isDeclaredUnique: declared }]
      : [];
  });
}

/** What a column that points at it would be called, without spaces. */
function foreignKeyNames({ sampledTable: { noun, fields }, key }: JoinTarget): string[] {
  const name = compactName(key.words);
  const ending = keySuffixPattern.exec(name)?.[0];
  const own = compactName(noun);
  if (isInitialPlusId(name, noun))
    return fields.some(({ words }) => compactName(words) === `${own}id`) ? [name] : [name, `${own}id`];
  if (ending !== name) return [name];
  if (fields.some(({ words }) => compactName(words) === own + name)) return [];
  // Also try abbreviations such as `cust_id`. The join is verified against the data later.
  const shortened = /^[a-z]{6,}$/.test(own) && !noun.includes(' ') ? [own.slice(0, 4)] : [];
  return [own, `${own}s`, ...shortened].map((stem) => stem + name);
}

/** For example, `uid` in a users table. */
function isInitialPlusId(name: string, noun: string): boolean {
  return name === `${noun[0]}id` && !noun.includes(' ');
}

function canBeForeignKey({ table }: SampledTable, { column }: SampledField): boolean {
  const isDeclared = table.foreignKeys.some(({ columns }) => columns.includes(column.name));
  // The file writes a join's columns as a list with commas.
  return !isDeclared && !column.name.includes(',') && (column.type === 'number' || column.type === 'text');
}

async function dataSupportsJoin(
  from: SampledTable,
  field: SampledField,
  { sampledTable, key, isDeclaredUnique }: JoinTarget,
  probe: DataProbe,
): Promise<boolean> {
  if (field.column.type !== key.column.type) return false;
  if (!isDeclaredUnique && !(await hasUniqueValues(sampledTable.table, probe.columnSql(key.column.name), probe)))
    return false;
  const [own, other] = [probe.columnSql(field.column.name), probe.columnSql(key.column.name)];
  const isSetSql = field.column.type === 'number' ? `${own} > 0` : `${own} IS NOT NULL`;
  const sampleSql = `SELECT ${own} FROM ${probe.tableSql(from.table)} WHERE ${isSetSql} ${probe.reader.dialect.limitClause(joinSampleRows)}`;
  const [row] =
    (await probe.queryRows(
      `SELECT count(*), count(p.${other}) FROM (${sampleSql}) c LEFT JOIN ${probe.tableSql(sampledTable.table)} p ON p.${other} = c.${own}`,
    )) ?? [];
  return (
    row !== undefined && Number(row[1]) >= Number(row[0]) * minMatchRatio && (isDeclaredUnique || Number(row[0]) > 0)
  );
}

function compactName(words: string): string {
  return words.toLowerCase().replace(/[ _]/g, '');
}
