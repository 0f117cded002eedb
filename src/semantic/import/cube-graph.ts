import { columnsIn } from '../../guard/columns-in.js';
import { tokenize } from '../../guard/tokens.js';
import { decline } from '../lookup.js';
import type { Join } from '../model.js';
import { carry, type Omission, type Target, tableFor } from './conversion.js';
import type { Cube } from './cube-files.js';
import { expanded, type Placed, type Scope } from './cube-members.js';

/** Each cube with what it `extends` filled in. */
export function withInheritance(cubes: readonly Cube[], omissions: Omission[]): Cube[] {
  const whole = (cube: Cube, within: readonly Cube[]): Cube => {
    if (!cube.extends) return cube;
    const found = cubes.find(({ name }) => name === cube.extends);
    if (!found || within.includes(found)) decline(`It extends ${cube.extends}, which could not be read.`);
    const base = whole(found, [...within, cube]);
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
  return cubes.flatMap((cube) => carry(omissions, `cube ${cube.name}`, () => whole(cube, [])) ?? []);
}

/** The table that a cube shows whole and unchanged. */
export function tableOf({ sql, sql_table: name }: Cube, target: Target): string {
  const written = name ?? /^\s*select\s+\*\s+from\s+(\S+?)\s*;?\s*$/i.exec(sql ?? '')?.[1];
  if (!written || /[{(]/.test(written))
    decline('It is a query, not a table. Make it a database view and name that as sql_table.');
  const path = tokenize(written, target.dialect.grammar).filter(({ kind }) => kind !== 'symbol');
  return tableFor({ schema: path.at(-2)?.value, table: path.at(-1)?.value ?? '' }, target);
}

/** Each join once, from the side with the many rows. */
export function joinsOf(cubes: ReadonlyMap<string, Placed>, target: Target, omissions: Omission[]): Join[] {
  const joins: Join[] = [];
  for (const cube of cubes.values()) {
    for (const declared of cube.joins) {
      carry(omissions, `join ${cube.name} → ${declared.name}`, () => {
        const join = joinOf(declared, { cube, cubes, target, within: [] });
        const sides = ({ from, columns, to, references }: Join): string =>
          [`${from} ${columns}`, `${to} ${references}`].sort().join('\0');
        if (joins.some((other) => sides(other) === sides(join))) return;
        const rival = joins.find(({ from, columns }) => from === join.from && columns.join() === join.columns.join());
        if (rival) decline(`${join.from}.${join.columns} already points at ${rival.to}.`);
        joins.push(join);
      });
    }
  }
  return joins;
}

function joinOf({ name, sql, relationship }: Cube['joins'][number], scope: Scope): Join {
  const other = scope.cubes.get(name) ?? decline(`The cube ${name} was not carried over.`);
  const condition = expanded(sql, scope);
  const mentions = columnsIn(condition, scope.target.dialect.grammar);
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
    decline('A join here is only columns that equal columns.');
  const [own = [], theirs = []] = [false, true].map((isTheirs) =>
    mentions.filter(({ table }) => Boolean(table) === isTheirs).map(({ column }) => column),
  );
  if (/^(one_to_many|has_many)$/.test(relationship))
    return { from: other.table, columns: theirs, to: scope.cube.table, references: own };
  if (!/^(many_to_one|belongs_to|one_to_one|has_one)$/.test(relationship))
    decline(`Its relationship is ${relationship}.`);
  return {
    from: scope.cube.table,
    columns: own,
    to: other.table,
    references: theirs,
    oneToOne: /^(one|has)/.test(relationship),
  };
}
