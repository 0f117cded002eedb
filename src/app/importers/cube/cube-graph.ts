import { findExpressionColumns } from '../../../sql/expression-columns.js';
import { tokenizeSql } from '../../../sql/parser/tokens.js';
import type { Join } from '../../../sql/schema.js';
import {
  cannotImport,
  convertOrOmit,
  type ImportOmission,
  type ImportTarget,
  resolveImportedTable,
} from '../conversion.js';
import type { Cube } from './cube-files.js';
import { type CubeScope, type CubeWithTable, expandCubeReferences } from './cube-members.js';

/** Each cube with what it `extends` filled in. */
export function resolveCubeInheritance(cubes: readonly Cube[], omissions: ImportOmission[]): Cube[] {
  const resolveExtends = (cube: Cube, within: readonly Cube[]): Cube => {
    if (!cube.extends) return cube;
    const found = cubes.find(({ name }) => name === cube.extends);
    if (!found || within.includes(found)) cannotImport(`It extends ${cube.extends}, which could not be read.`);
    const base = resolveExtends(found, [...within, cube]);
    const merged = <T extends { name: string }>(theirs: readonly T[], own: readonly T[]): T[] => [
      ...new Map([...theirs, ...own].map((member) => [member.name, member])).values(),
    ];
    return {
      ...(cube.sql || cube.sql_table ? {} : { sql: base.sql, sql_table: base.sql_table }),
      data_source: base.data_source,
      ...cube,
      joins: merged(base.joins, cube.joins),
      measures: merged(base.measures, cube.measures),
      dimensions: merged(base.dimensions, cube.dimensions),
      segments: merged(base.segments, cube.segments),
      access_policy: (base.access_policy ?? cube.access_policy) && [
        ...(base.access_policy ?? []),
        ...(cube.access_policy ?? []),
      ],
    };
  };
  return cubes.flatMap((cube) => convertOrOmit(omissions, `cube ${cube.name}`, () => resolveExtends(cube, [])) ?? []);
}

/** The cube's table. Throws if the cube is a query and not a whole table. */
export function resolveCubeTable({ sql, sql_table: name }: Cube, target: ImportTarget): string {
  const written = name ?? /^\s*select\s+\*\s+from\s+(\S+?)\s*;?\s*$/i.exec(sql ?? '')?.[1];
  if (!written || /[{(]/.test(written))
    cannotImport('It is a query, not a table. Make it a database view and name that as sql_table.');
  const path = tokenizeSql(written, target.dialect.grammar).filter(({ kind }) => kind !== 'symbol');
  return resolveImportedTable({ schema: path.at(-2)?.value, table: path.at(-1)?.value ?? '' }, target);
}

/** Each join once, from the side with the many rows. */
export function convertCubeJoins(
  cubes: ReadonlyMap<string, CubeWithTable>,
  target: ImportTarget,
  omissions: ImportOmission[],
): Join[] {
  const joins: Join[] = [];
  for (const cube of cubes.values()) {
    for (const declared of cube.joins) {
      convertOrOmit(omissions, `join ${cube.name} → ${declared.name}`, () => {
        const join = convertCubeJoin(declared, { cube, cubes, target, expansionStack: [] });
        const joinIdentity = ({ from, columns, to, references }: Join): string =>
          [`${from} ${columns}`, `${to} ${references}`].sort().join('\0');
        if (joins.some((other) => joinIdentity(other) === joinIdentity(join))) return;
        const conflicting = joins.find(
          ({ from, columns }) => from === join.from && columns.join() === join.columns.join(),
        );
        if (conflicting) cannotImport(`${join.from}.${join.columns} already points at ${conflicting.to}.`);
        joins.push(join);
      });
    }
  }
  return joins;
}

function convertCubeJoin({ name, sql, relationship }: Cube['joins'][number], scope: CubeScope): Join {
  const other = scope.cubes.get(name) ?? cannotImport(`The cube ${name} was not carried over.`);
  const condition = expandCubeReferences(sql, scope);
  const mentions = findExpressionColumns(condition, scope.target.dialect.grammar);
  const shape = mentions.reduceRight(
    (text, { from, to, table }) => text.slice(0, from) + (table ? '>' : '<') + text.slice(to),
    condition,
  );
  const owners = new Set(mentions.flatMap(({ table }) => table ?? []));
  if (
    !/^(<=>|>=<)(and(<=>|>=<))*$/i.test(shape.replace(/[\s()]/g, '')) ||
    owners.size !== 1 ||
    !owners.has(other.table)
  )
    cannotImport('A join here is only columns that equal columns.');
  const [own = [], theirs = []] = [false, true].map((isTheirs) =>
    mentions.filter(({ table }) => Boolean(table) === isTheirs).map(({ column }) => column),
  );
  if (/^(one_to_many|has_many)$/.test(relationship))
    return { from: other.table, columns: theirs, to: scope.cube.table, references: own };
  if (!/^(many_to_one|belongs_to|one_to_one|has_one)$/.test(relationship))
    cannotImport(`Its relationship is ${relationship}.`);
  return {
    from: scope.cube.table,
    columns: own,
    to: other.table,
    references: theirs,
    oneToOne: /^(one|has)/.test(relationship),
  };
}
