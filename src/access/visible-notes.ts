import type { Policy } from '../guard/policy.js';
import { unlessRefused } from '../problem.js';
import type { Named, SemanticModel } from '../semantic/model.js';

/** Drops the examples that the person could not run, and the examples and terms that name what they cannot see. */
export function withVisibleNotes(
  visible: SemanticModel,
  whole: SemanticModel,
  policy: Policy,
  run: (sql: string) => object,
): SemanticModel {
  const namesUnseen = visible.terms.length > 0 ? unseenNameTest(visible, whole, policy) : undefined;
  return {
    ...visible,
    examples: visible.examples.filter(({ sql }) => unlessRefused(() => run(sql))),
    terms: visible.terms.filter(({ means }) => !namesUnseen?.(means)),
  };
}

/** A name counts as unseen when nothing that the person can see is called the same. */
function unseenNameTest(visible: SemanticModel, whole: SemanticModel, policy: Policy): (text: string) => boolean {
  const keys = ({ metrics, dimensions }: SemanticModel): string[] =>
    [...metrics, ...dimensions].map((each: Named) => each.name);
  const seen = keys(visible);
  const all = keys(whole);
  for (const table of policy.schema.tables) {
    const granted = policy.forTable(table);
    if (granted) seen.push(table.path[1]);
    all.push(table.path[1]);
    for (const [at, { name }] of table.columns.entries()) {
      const shown = granted && granted.columns[at]?.present !== false;
      // A plain word such as "status" in a sentence says nothing of a table that is out of sight altogether.
      if (shown) seen.push(name);
      else if (granted) all.push(name, `${table.path[1]}.${name}`);
      else if (/_|[a-z][A-Z]/.test(name)) all.push(name);
    }
  }
  const known = new Set(seen.map((name) => name.toLowerCase()));
  const unseen = [...new Set(all.map((name) => name.toLowerCase()))].filter((name) => !known.has(name));
  return (text) => {
    const lower = text.toLowerCase();
    const words = new Set(lower.match(/\w+/g));
    return unseen.some((name) => (/^\w+$/.test(name) ? words.has(name) : lower.includes(name)));
  };
}
