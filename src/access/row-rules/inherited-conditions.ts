import { addToGroup } from '../../base/group-by.js';
import { Problem } from '../../base/problem.js';
import type { Dialect } from '../../sql/dialect.js';
import { isEnforcedUnique, type Table } from '../../sql/schema.js';
import type { KeyReach } from './key-reach.js';
import { noRowsSql } from './row-rule.js';
import { createSemiJoinWriter, keyIsNullSql } from './semi-joins.js';
import type { TableLink, TableLinks } from './table-links.js';

/** Conditions on some tables, which child tables inherit through their foreign keys. */
interface TableConditions {
  readonly dialect: Dialect;
  readonly links: TableLinks;
  /** The tables with a condition of their own, and their children. */
  readonly affectedTables: Pick<ReadonlySet<Table>, 'has'>;
  ownCondition(table: Table): string | undefined;
  /** The table's own `filter` in the semantic model. */
  ownFilter(table: Table): string | undefined;
}

/** The number of paths to parent tables can double with each level of a densely linked schema. */
const maxSteps = 500;

/**
 * The SQL condition for the rows that row rules allow. Every restricted parent row that a row references must be
 * visible. A row whose foreign keys are all NULL has no owner, so it is visible only if its own table's rule allows it.
 */
export function visibleRowsCondition(table: Table, rules: TableConditions): string | undefined {
  const { dialect } = rules;
  const { parentMatch } = createSemiJoinWriter(dialect);
  return buildInheritedCondition(table, rules, (ownCondition, parents, depth) => {
    const matches = parents.map(([link, condition]) => {
      const current = findVersionFilter(link, rules);
      return { link, match: parentMatch(link, current ? `${condition} AND ${current}` : condition, depth) };
    });
    if (!ownCondition && matches.length === 1) return matches[0]?.match;
    const nullTests = matches.map(({ link }) => keyIsNullSql(link, dialect));
    const each = matches.map(({ match }, at) => (nullTests[at] ? `(${nullTests[at]} OR ${match})` : match));
    const some =
      ownCondition || nullTests.includes('') ? [] : [`NOT (${nullTests.map((test) => `(${test})`).join(' AND ')})`];
    return [...(ownCondition ? [ownCondition] : []), ...each, ...some].join(' AND ');
  });
}

/**
 * The SQL condition for a table that limited rows only point at: some visible row must point at the row. To avoid
 * cycles, a link from a table that is already on the path is not followed.
 */
export function pointedAtCondition(
  start: Table,
  { down, up }: KeyReach,
  downwardCondition: (table: Table) => string,
  { links, dialect }: Pick<TableConditions, 'links' | 'dialect'>,
): string {
  const { childMatches } = createSemiJoinWriter(dialect);
  let steps = 0;
  const visit = (table: Table, path: readonly Table[]): string | undefined => {
    if (++steps > maxSteps) throw new Problem('row_rule_too_many_joins', { table: start.name });
    if (down.has(table)) return downwardCondition(table);
    const byKey = new Map<string, (readonly [TableLink, string])[]>();
    for (const link of links.fromChildren(table)) {
      const { child, references } = link;
      const condition = (down.has(child) || up.has(child)) && !path.includes(child) && visit(child, [...path, table]);
      if (condition) addToGroup(byKey, JSON.stringify(references), [link, condition] as const);
    }
    const matches = [...byKey.values()].flatMap((children) => childMatches(children, path.length));
    return matches.length > 1 ? `(${matches.join(' OR ')})` : matches[0];
  };
  return visit(start, []) ?? noRowsSql;
}

/**
 * The SQL condition for the semantic model's table filters. A row is excluded if it fails its own table's filter, or if
 * it references rows and all of them are excluded.
 */
export function modelFilterCondition(table: Table, rules: TableConditions): string | undefined {
  const { dialect } = rules;
  const { parentMatch, sameKeyMatch } = createSemiJoinWriter(dialect);
  const isNotTrue = (test: string): string =>
    dialect.grammar.lacksTruthTests ? `NOT COALESCE(${test}, FALSE)` : `(${test}) IS NOT TRUE`;
  const negate = (link: TableLink, match: string): string => {
    if (dialect.grammar.semiJoin === 'exists') return `NOT ${match}`;
    // For each NULL key, MySQL would scan the parent to tell a NULL result from a false one.
    const isNull = keyIsNullSql(link, dialect);
    return isNotTrue(isNull ? `NOT (${isNull}) AND ${match}` : match);
  };
  return buildInheritedCondition(table, rules, (ownCondition, parents, depth) => {
    const kept = parents.map(([link, condition]) => {
      const toItself = { ...link, child: link.parent, columns: link.references };
      const failed = [isNotTrue(condition)];
      if (findVersionFilter(link, rules)) failed.push(negate(toItself, sameKeyMatch(toItself, condition, depth + 1)));
      return negate(link, parentMatch(link, failed.join(' AND '), depth));
    });
    return [...(ownCondition ? [ownCondition] : []), ...kept].join(' AND ');
  });
}

/**
 * A table of history or of daily snapshots has many rows for each key, and its filter picks the one that counts. Any
 * filtered parent may be such a table, unless the database enforces its key.
 */
function findVersionFilter({ parent, references }: TableLink, { ownFilter }: TableConditions): string | undefined {
  return isEnforcedUnique(parent, references) ? undefined : ownFilter(parent);
}

type CombineConditions = (
  ownCondition: string | undefined,
  parents: readonly (readonly [TableLink, string])[],
  depth: number,
) => string | undefined;

/** To avoid cycles, a link to a table that is already on the path is not followed. */
function buildInheritedCondition(
  start: Table,
  { links, affectedTables, ownCondition }: TableConditions,
  combine: CombineConditions,
): string | undefined {
  let steps = 0;
  const visit = (table: Table, path: readonly Table[]): string | undefined => {
    if (++steps > maxSteps) {
      throw new Problem('row_rule_too_many_joins', { table: start.name });
    }
    const parents = links.toParents(table).flatMap((link) => {
      const condition =
        affectedTables.has(link.parent) && !path.includes(link.parent) && visit(link.parent, [...path, table]);
      return condition ? [[link, condition] as const] : [];
    });
    return parents.length > 0 ? combine(ownCondition(table), parents, path.length) : ownCondition(table);
  };
  return visit(start, []);
}
