import type { Grant } from '../../access/grant.js';
import { decline } from '../lookup.js';
import { type Conversion, carry, type Omission, type Target } from './conversion.js';
import { convertCube } from './cube-convert.js';
import { type Cube, type CubeProject, type Member, securityWords, type View } from './cube-files.js';
import { joinsOf, tableOf, withInheritance } from './cube-graph.js';
import type { Placed } from './cube-members.js';
import { grantsOf } from './cube-policies.js';

export function fromCube(project: CubeProject, target: Target): Conversion {
  const omissions = [...project.unread];
  const lostPolicies = [...project.lostPolicies];
  const all = withInheritance(project.cubes, omissions);
  const cubes = place(all, target, omissions);
  const joins = joinsOf(cubes, target, omissions);

  // Whatever lies under a rule that was lost is left out, so that the result never shows more than Cube did.
  const withheld = new Set<string>();
  const lose = (what: string, why: string, under: readonly Cube[]): void => {
    lostPolicies.push({ what, why });
    for (const cube of under) withheld.add(carry([], '', () => tableOf(cube, target)) ?? '');
  };
  for (const view of project.views) {
    const names = view.cubes.flatMap(({ join_path }) => join_path.split('.'));
    const under = all.filter(({ name }) => names.includes(name) || view.extends);
    if (view.access_policy)
      lose(`access_policy of view ${view.name}`, 'Grants are on tables. Move it to the cubes.', under);
    omissions.push({ what: `view ${view.name}`, why: 'Its members are carried over with their cubes.' });
  }
  for (const written of project.cubes) {
    const cube = all.find(({ name }) => name === written.name) ?? written;
    if (
      securityWords.test(
        JSON.stringify(
          [cube.sql, cube.sql_table, cube.joins, cube.measures, cube.dimensions, cube.segments].map(sqlIn),
        ),
      )
    )
      lose(`cube ${cube.name}`, 'Its SQL depends on who asks.', [cube]);
    else if (cube.access_policy && !cubes.has(cube.name))
      lose(`access_policy of cube ${cube.name}`, 'The cube was not carried over.', [cube]);
  }

  const grants: Grant[] = [];
  const parts = [...cubes.values()].flatMap((cube) => {
    const scope = { cube, cubes, target, within: [] };
    const part = convertCube(scope, (member) => isShown(member, cube, project.views));
    const keys = joins.flatMap(({ from, columns, to, references }) => [
      ...(from === cube.table ? columns : []),
      ...(to === cube.table ? references : []),
    ]);
    const own = withheld.has(cube.table)
      ? undefined
      : carry(lostPolicies, `access_policy of cube ${cube.name}`, () => grantsOf(scope, part.reads, keys));
    omissions.push(
      ...(own ? part.omissions : [{ what: `cube ${cube.name}`, why: 'An access rule on it was not carried over.' }]),
    );
    grants.push(...(own ?? []));
    return own ? part : [];
  });
  const tables = Object.fromEntries(parts.map(({ table, entry }) => [table, entry]));
  const isLimited =
    all.some((cube) => cube.access_policy || [cube, ...cube.measures, ...cube.dimensions].some(isPrivate)) ||
    withheld.size > 0;
  return {
    tables,
    joins: joins.filter(({ from, to }) => Object.hasOwn(tables, from) && Object.hasOwn(tables, to)),
    metrics: parts.flatMap(({ metrics }) => metrics),
    dimensions: parts.flatMap(({ dimensions }) => dimensions),
    omissions,
    // Code can limit any cube, so no grant is then known to be right.
    grants: isLimited && project.lostPolicies.length === 0 ? grants : undefined,
    lostPolicies,
  };
}

/** The cubes that are tables of this database, one for each table. A private one is often only there to be extended. */
function place(all: readonly Cube[], target: Target, omissions: Omission[]): Map<string, Placed> {
  const sources = new Set(all.map(({ data_source = 'default' }) => data_source));
  const byTable = new Map<string, Placed>();
  for (const cube of all.toSorted((a, b) => Number(isPrivate(a)) - Number(isPrivate(b)))) {
    carry(omissions, `cube ${cube.name}`, () => {
      if (sources.size > 1 && (cube.data_source ?? 'default') !== 'default')
        decline(`It is in another database, ${cube.data_source}.`);
      const table = tableOf(cube, target);
      if (byTable.has(table)) decline(`It reads the same table as ${byTable.get(table)?.name}.`);
      byTable.set(table, { ...cube, table });
    });
  }
  return new Map([...byTable.values()].map((cube) => [cube.name, cube]));
}

function isShown(member: Member, cube: Cube, views: readonly View[]): boolean {
  const isInView = views.some(
    (view) =>
      !isPrivate(view) &&
      view.cubes.some(
        ({ join_path, includes, excludes }) =>
          join_path.split('.').at(-1) === cube.name &&
          (includes === '*' ? !isPrivate(member) : includes.includes(member.name)) &&
          !excludes.includes(member.name),
      ),
  );
  return isInView || !(isPrivate(cube) || isPrivate(member));
}

function isPrivate(thing: Pick<Cube, 'public' | 'shown'>): boolean {
  return (thing.public ?? thing.shown) === false;
}

/** Descriptions may speak of security without enforcing any. */
function sqlIn(part: string | undefined | readonly { sql?: string; filters?: unknown; case?: unknown }[]): unknown {
  return typeof part === 'object' ? part.map((each) => [each.sql, each.filters, each.case]) : part;
}
