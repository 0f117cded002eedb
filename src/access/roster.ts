import type { Datasource } from '../datasources/datasource.js';
import type { Dialect } from '../datasources/dialect.js';
import type { Schema } from '../datasources/schema.js';
import { Problem } from '../problem.js';
import { loadModel } from '../semantic/load-model.js';
import type { SemanticModel } from '../semantic/model.js';
import type { Access } from './access.js';
import { accessFor } from './access-for.js';
import { normalReference } from './person.js';

/** A group that a company table defines: for each person, the attributes on each of their rows. */
export type Roster = ReadonlyMap<string, readonly Readonly<Record<string, string>>[]>;

const mostRows = 200_000;

export async function readRoster(datasource: Datasource, sql: string): Promise<Roster> {
  const schema = await datasource.schema();
  const { dialect } = datasource;
  const access = unrestricted(schema, loadModel(undefined, schema, dialect), dialect);
  const { result } = await datasource.run(access.guard(sql, 'defined'), { maxRows: mostRows, fresh: true });
  if (result.truncated) throw new Problem('result_too_large', `A group's query may return at most ${mostRows} rows.`);

  const roster = new Map<string, Record<string, string>[]>();
  for (const [person, ...cells] of result.rows) {
    if (!person) continue;
    const known = cells.flatMap((cell, index) => (cell === null ? [] : [[result.columns[index + 1]?.name, cell]]));
    const reference = normalReference(person);
    roster.set(reference, [...(roster.get(reference) ?? []), Object.fromEntries(known)]);
  }
  return roster;
}

/** For the config's own queries, whose rows no person is shown. */
export function unrestricted(schema: Schema, model: SemanticModel, dialect: Dialect): Access {
  const identity = { id: 'tabletalk', memberOf: [], outsider: false, groups: {} };
  return accessFor({ identity, grants: [{ who: 'everyone', tables: '*', reveal: '*' }], schema, model, dialect });
}
