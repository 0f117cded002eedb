import { addToGroup } from '../../base/group-by.js';
import { Problem } from '../../base/problem.js';
import type { Datasource } from '../../datasources/datasource.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Schema } from '../../sql/schema.js';
import type { Access } from '../access.js';
import { resolveAccess } from '../resolve-access.js';
import { normalizeReference } from './person.js';

/** A group that a company table defines: for each person, the attributes on each of their rows. */
export type GroupRoster = ReadonlyMap<string, readonly Readonly<Record<string, string>>[]>;

const maxRosterRows = 200_000;

export async function readGroupRoster(datasource: Datasource, sql: string): Promise<GroupRoster> {
  const schema = await datasource.schema();
  const { dialect } = datasource;
  const access = unrestrictedAccess(schema, loadSemanticModel(undefined, schema, dialect), dialect);
  const { result } = await datasource.run(access.guard(sql, 'defined'), { maxRows: maxRosterRows, fresh: true });
  if (result.truncated) throw new Problem('group_query_too_large', { max: maxRosterRows });

  const roster = new Map<string, Record<string, string>[]>();
  for (const [person, ...cells] of result.rows) {
    if (!person) continue;
    const attributes = cells.flatMap((cell, index) => (cell === null ? [] : [[result.columns[index + 1]?.name, cell]]));
    const reference = normalizeReference(person);
    addToGroup(roster, reference, Object.fromEntries(attributes));
  }
  return roster;
}

/** For the config's own queries, whose rows no person is shown. */
export function unrestrictedAccess(schema: Schema, model: SemanticModel, dialect: Dialect): Access {
  const identity = { id: 'tabletalk', memberOf: [], outsider: false, groups: {} };
  return resolveAccess({ identity, grants: [{ who: 'everyone', tables: '*', reveal: '*' }], schema, model, dialect });
}
