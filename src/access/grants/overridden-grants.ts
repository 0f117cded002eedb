import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { problemMessage } from '../../base/problem.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Schema, Table } from '../../sql/schema.js';
import { getAgentAccessRules } from '../agent-rules.js';
import { normalizeReference } from '../people/person.js';
import type { Grant } from './grant.js';
import type { ResolvedGrant } from './resolve-grant.js';

/**
 * Grants add up, so a limit in one does nothing for people whom another gives the same data with no limit. That is
 * allowed, but seldom meant. Paths are the positions of the limited grants.
 */
export function findOverriddenGrants(
  grants: readonly Grant[],
  schema: Schema,
  model: SemanticModel,
  dialect: Dialect,
): ConfigMistake[] {
  const { resolveGrant } = getAgentAccessRules(schema, model, dialect);
  return grants.flatMap((grant, index) =>
    grants.flatMap((wider) => {
      const widerWho = [wider.who].flat();
      const who = [grant.who]
        .flat()
        .filter((name) =>
          widerWho.some((each) => each === 'everyone' || normalizeReference(each) === normalizeReference(name)),
        );
      if (wider === grant || who.length === 0) return [];
      const names = findOpenData(resolveGrant(grant), resolveGrant(wider), Boolean(grant.reveal?.length));
      if (names.length === 0) return [];
      const listed = names.slice(0, 5).join(', ') + (names.length > 5 ? ', …' : '');
      const parameters = { who: who.join(', '), wider: widerWho.join(', '), names: listed };
      return { path: [index], ...problemMessage('grant_overridden', parameters) };
    }),
  );
}

/** The tables and columns that `limited` keeps back and `wider` gives whole. */
function findOpenData(limited: ResolvedGrant, wider: ResolvedGrant, reveals: boolean): string[] {
  if (limited.modelSql && !wider.modelSql) return [];
  const { reach, allRows } = wider;
  const isWhole = (table: Table): boolean =>
    wider.tables.has(table) && (allRows.has(table) || !(reach.down.has(table) || reach.up.has(table)));
  const tables = [...limited.tables];
  const columnsHiddenBy = (one: ResolvedGrant, other: ResolvedGrant): string[] =>
    tables
      .filter(isWhole)
      .flatMap((table) =>
        table.columns
          .filter((column) => one.hides(table, column) && !other.hides(table, column))
          .map((column) => `${table.name}.${column.name}`),
      );
  const open = [
    ...[...limited.rules.keys()].filter(isWhole).map(({ name }) => name),
    ...columnsHiddenBy(limited, wider),
  ];
  const addsNothing = !reveals && tables.every(isWhole) && columnsHiddenBy(wider, limited).length === 0;
  if (open.length > 0 || !addsNothing) return open;
  // A grant that adds nothing can only be meant to keep people to its tables, or to defined metrics.
  const keepsToMetrics = wider.modelSql && !limited.modelSql;
  return [...wider.tables].filter((table) => keepsToMetrics || !limited.tables.has(table)).map(({ name }) => name);
}
