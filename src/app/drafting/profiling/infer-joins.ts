import { buildJoinProbe, keysMatch } from '../../../catalog/profile/profile-join.js';
import { suggestJoins } from '../../../catalog/profile/suggest-joins.js';
import { requireTable } from '../../../semantic/schema-lookup.js';
import type { Join, Table } from '../../../sql/schema.js';
import { type DataProbe, hasUniqueValues } from './data-probe.js';

/** Finds undeclared joins that column names suggest and the data confirms. */
export async function inferJoins(tables: readonly Table[], probe: DataProbe): Promise<Join[]> {
  const targetOf = ({ to }: Join): Table => requireTable(probe.reader.schema, to);
  function hasDeclaredKey(join: Join): boolean {
    const { primaryKey, uniqueKeys } = targetOf(join);
    return [primaryKey, ...uniqueKeys].some((key) => key.length === 1 && key[0] === join.references[0]);
  }
  async function confirm(join: Join): Promise<Join[]> {
    const isDeclared = hasDeclaredKey(join);
    if (!isDeclared && !(await hasUniqueValues(targetOf(join), probe.columnSql(join.references[0] ?? ''), probe)))
      return [];
    const profile = await probe.run(buildJoinProbe(join, probe.reader));
    return profile && keysMatch(profile) && (isDeclared || profile.rows > 0) ? [join] : [];
  }
  const joins = (await Promise.all(suggestJoins(tables).map(confirm))).flat();
  // A table has one `key` in the model file, so only one undeclared column of it can be pointed at.
  const keys = new Map(
    joins
      .filter((join) => !hasDeclaredKey(join))
      .toReversed()
      .map(({ to, references }) => [to, references[0]]),
  );
  return joins.filter((join) => hasDeclaredKey(join) || keys.get(join.to) === join.references[0]);
}
