import type { Grant } from '../../../access/grants/grant.js';
import { ignoreProblem } from '../../../base/problem.js';
import {
  cannotImport,
  convertOrOmit,
  type ImportConversion,
  type ImportOmission,
  type ImportTarget,
} from '../conversion.js';
import { convertCube } from './convert-cube.js';
import { type Cube, type CubeMember, type CubeProject, type CubeView, cubeSecurityPattern } from './cube-files.js';
import { convertCubeJoins, resolveCubeInheritance, resolveCubeTable } from './cube-graph.js';
import type { CubeWithTable } from './cube-members.js';
import { convertCubePolicies } from './cube-policies.js';

export function convertCubeProject(project: CubeProject, target: ImportTarget): ImportConversion {
  const omissions = [...project.skippedFiles];
  const lostPolicies = [...project.lostPolicies];
  const all = resolveCubeInheritance(project.cubes, omissions);
  const cubes = mapCubesToTables(all, target, omissions);
  const joins = convertCubeJoins(cubes, target, omissions);

  // Leave out every table covered by a rule that could not be converted, so that the import never exposes more than
  // Cube did.
  const withheld = new Set<string>();
  const recordLostPolicy = (what: string, why: string, affectedCubes: readonly Cube[]): void => {
    lostPolicies.push({ what, why });
    for (const cube of affectedCubes) withheld.add(ignoreProblem(() => resolveCubeTable(cube, target)) ?? '');
  };
  for (const view of project.views) {
    const names = view.cubes.flatMap(({ join_path }) => join_path.split('.'));
    const affectedCubes = all.filter(({ name }) => names.includes(name) || view.extends);
    if (view.access_policy)
      recordLostPolicy(
        `access_policy of view ${view.name}`,
        'Grants are on tables. Move it to the cubes.',
        affectedCubes,
      );
    omissions.push({ what: `view ${view.name}`, why: 'Its members are carried over with their cubes.' });
  }
  for (const written of project.cubes) {
    const cube = all.find(({ name }) => name === written.name) ?? written;
    if (
      cubeSecurityPattern.test(
        JSON.stringify(
          [cube.sql, cube.sql_table, cube.joins, cube.measures, cube.dimensions, cube.segments].map(extractSql),
        ),
      )
    )
      recordLostPolicy(`cube ${cube.name}`, 'Its SQL depends on who asks.', [cube]);
    else if (cube.access_policy && !cubes.has(cube.name))
      recordLostPolicy(`access_policy of cube ${cube.name}`, 'The cube was not carried over.', [cube]);
  }

  const grants: Grant[] = [];
  const parts = [...cubes.values()].flatMap((cube) => {
    const scope = { cube, cubes, target, expansionStack: [] };
    const part = convertCube(scope, (member) => isShown(member, cube, project.views));
    const keys = joins.flatMap(({ from, columns, to, references }) => [
      ...(from === cube.table ? columns : []),
      ...(to === cube.table ? references : []),
    ]);
    const own = withheld.has(cube.table)
      ? undefined
      : convertOrOmit(lostPolicies, `access_policy of cube ${cube.name}`, () =>
          convertCubePolicies(scope, part.reads, keys),
        );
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
function mapCubesToTables(
  all: readonly Cube[],
  target: ImportTarget,
  omissions: ImportOmission[],
): Map<string, CubeWithTable> {
  const sources = new Set(all.map(({ data_source = 'default' }) => data_source));
  const byTable = new Map<string, CubeWithTable>();
  for (const cube of all.toSorted((a, b) => Number(isPrivate(a)) - Number(isPrivate(b)))) {
    convertOrOmit(omissions, `cube ${cube.name}`, () => {
      if (sources.size > 1 && (cube.data_source ?? 'default') !== 'default')
        cannotImport(`It is in another database, ${cube.data_source}.`);
      const table = resolveCubeTable(cube, target);
      if (byTable.has(table)) cannotImport(`It reads the same table as ${byTable.get(table)?.name}.`);
      byTable.set(table, { ...cube, table });
    });
  }
  return new Map([...byTable.values()].map((cube) => [cube.name, cube]));
}

function isShown(member: CubeMember, cube: Cube, views: readonly CubeView[]): boolean {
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

/** Returns only the SQL, because a description may mention security without enforcing it. */
function extractSql(
  part: string | undefined | readonly { sql?: string; filters?: unknown; case?: unknown }[],
): unknown {
  return typeof part === 'object' ? part.map((each) => [each.sql, each.filters, each.case]) : part;
}
