import { findClosestMatch } from '../../base/closest-match.js';
import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { type ProblemMessage, problemMessage } from '../../base/problem.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Schema } from '../../sql/schema.js';
import { getAgentAccessRules } from '../agent-rules.js';
import type { Grant } from './grant.js';
import { personAttributes } from './match-grant.js';
import { checkWho } from './who.js';

/** Each group's attribute names; `undefined` where they are not known, as before a company table has been read. */
export type GroupAttributes = Readonly<Record<string, readonly string[] | undefined>>;

/** Every mistake in an agent's grants. Paths start at the grant's position in the list. */
export function checkGrants(
  grants: readonly Grant[],
  groups: GroupAttributes,
  schema: Schema,
  model: SemanticModel,
  dialect: Dialect,
): ConfigMistake[] {
  const agentRules = getAgentAccessRules(schema, model, dialect);
  const known = new Map(Object.entries(groups));
  return grants.flatMap((grant, index) => {
    const { mistakes, rules } = agentRules.resolveGrant(grant);
    const grantees = [grant.who].flat();
    const attributes = new Set([...rules.values()].flatMap((rule) => rule.attributes));
    return [
      ...checkWho(grantees, Object.keys(groups)).map((cause) => ({ path: ['who'], ...cause })),
      ...mistakes,
      ...grantees
        .filter((who) => checkWho(who, Object.keys(groups)).length === 0)
        .flatMap((who) => [...attributes].flatMap((attribute) => checkAttributeExists(attribute, who, known)))
        .filter(({ message }, at, all) => all.findIndex((other) => other.message === message) === at)
        .map((cause) => ({ path: ['rows'], ...cause })),
    ].map((mistake) => ({ ...mistake, path: [index, ...mistake.path] }));
  });
}

function checkAttributeExists(
  attribute: string,
  who: string,
  groups: ReadonlyMap<string, readonly string[] | undefined>,
): ProblemMessage[] {
  const lists = groups.has(who) ? [groups.get(who)] : [...groups.values()];
  const names = [...personAttributes, ...lists.flatMap((list) => list ?? [])];
  if (names.includes(attribute) || (lists.includes(undefined) && !attribute.startsWith('user.'))) return [];
  const suggestion = findClosestMatch(attribute, names);
  return [
    groups.has(who)
      ? problemMessage('group_lacks_attribute', { group: who, attribute, suggestion })
      : problemMessage('attribute_unknown', { attribute, suggestion }),
  ];
}
