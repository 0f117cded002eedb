import { memoize } from '../../base/memoize.js';
import { findTable } from '../../sql/names.js';
import type { AgentAccessRules } from '../agent-rules.js';
import type { Grant } from '../grants/grant.js';
import { type Identity, isListedIn } from '../people/person.js';

/** Whether one person may read knowledge that has this `who`, or that has none. */
export type KnowledgeAccess = (who: readonly string[] | undefined) => boolean;

/** `held` is the grants that apply to the person. Someone with none, such as an outsider, reads nothing. */
export function resolveKnowledgeAccess(
  identity: Identity,
  held: readonly Grant[],
  grants: readonly Grant[],
  rules: AgentAccessRules,
): KnowledgeAccess {
  const working = held.filter((grant) => rules.resolveGrant(grant).tables.size > 0);
  if (working.length === 0) return () => false;
  const named = working.map(namedTables(rules));
  return (who) =>
    who
      ? who.includes('everyone') || isListedIn(identity, who)
      : widestGrants(grants, rules).every(
          (grant) =>
            working.includes(grant) ||
            [...namedTables(rules)(grant)].every((table) => named.some((tables) => tables.has(table))),
        );
}

/** The grants that name the most tables. If several do, all count, so that their order does not matter. */
export function widestGrants(grants: readonly Grant[], rules: AgentAccessRules): Grant[] {
  const size = (grant: Grant): number => namedTables(rules)(grant).size;
  const most = Math.max(...grants.map(size));
  return grants.filter((grant) => size(grant) === most);
}

/** `*` names every table, even where the grant's row rules leave some out. */
const namedTables = memoize(({ schema }: AgentAccessRules) =>
  memoize(({ tables }: Grant): ReadonlySet<string> => {
    const names = [tables].flat();
    return new Set(
      names.includes('*')
        ? schema.tables.map(({ name }) => name)
        : names.flatMap((name) => findTable(schema, name)?.name ?? []),
    );
  }),
);
