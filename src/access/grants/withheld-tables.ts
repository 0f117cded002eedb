import type { SemanticModel } from '../../semantic/model.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Schema } from '../../sql/schema.js';
import { getAgentAccessRules } from '../agent-rules.js';
import type { Grant } from './grant.js';

export interface WithheldTables {
  /** The grant's position in the config. */
  readonly grant: number;
  readonly who: readonly string[];
  readonly tables: readonly string[];
}

export const howToOpenWithheld =
  'give each a rule in `rows`, declare its join to a limited table in the semantic model, or name it in `allRows`';

/** For each grant that withholds some, the tables that it names but its row rules cannot limit. */
export function findWithheldTables(
  grants: readonly Grant[] | undefined,
  schema: Schema,
  model: SemanticModel,
  dialect: Dialect,
): WithheldTables[] {
  const agentRules = getAgentAccessRules(schema, model, dialect);
  return (grants ?? []).flatMap((grant, index) => {
    const tables = agentRules.resolveGrant(grant).withheld.map(({ name }) => name);
    return tables.length > 0 ? { grant: index, who: [grant.who].flat(), tables } : [];
  });
}
