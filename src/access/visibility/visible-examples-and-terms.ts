import { ignoreProblem } from '../../base/problem.js';
import type { AccessPolicy } from '../../guard/policy.js';
import type { NamedDefinition, SemanticModel } from '../../semantic/model.js';

/** Drops the examples that the person could not run, and the examples and terms that name what they cannot see. */
export function filterExamplesAndTerms(
  visible: SemanticModel,
  fullModel: SemanticModel,
  policy: AccessPolicy,
  guardSql: (sql: string) => object,
): SemanticModel {
  const mentionsHiddenName = visible.terms.length > 0 ? createHiddenNameTest(visible, fullModel, policy) : undefined;
  return {
    ...visible,
    examples: visible.examples.filter(({ sql }) => ignoreProblem(() => guardSql(sql))),
    terms: visible.terms.filter(({ means }) => !mentionsHiddenName?.(means)),
  };
}

/** A name is hidden if nothing that the person can see has the same name. */
function createHiddenNameTest(
  visible: SemanticModel,
  fullModel: SemanticModel,
  policy: AccessPolicy,
): (text: string) => boolean {
  const keys = ({ metrics, dimensions }: SemanticModel): string[] =>
    [...metrics, ...dimensions].map((each: NamedDefinition) => each.name);
  const visibleNames = keys(visible);
  const all = keys(fullModel);
  for (const table of policy.schema.tables) {
    const granted = policy.forTable(table);
    if (granted) visibleNames.push(table.path[1]);
    all.push(table.path[1]);
    for (const [at, { name }] of table.columns.entries()) {
      const shown = granted && granted.columns[at]?.present !== false;
      // For a fully hidden table, match only names that look like identifiers. A plain word such as "status" reveals
      // nothing about it.
      if (shown) visibleNames.push(name);
      else if (granted) all.push(name, `${table.path[1]}.${name}`);
      else if (/_|[a-z][A-Z]/.test(name)) all.push(name);
    }
  }
  const known = new Set(visibleNames.map((name) => name.toLowerCase()));
  const hiddenNames = [...new Set(all.map((name) => name.toLowerCase()))].filter((name) => !known.has(name));
  return (text) => {
    const lower = text.toLowerCase();
    const words = new Set(lower.match(/\w+/g));
    return hiddenNames.some((name) => (/^\w+$/.test(name) ? words.has(name) : lower.includes(name)));
  };
}
