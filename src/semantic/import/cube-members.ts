import { decline } from '../lookup.js';
import type { Target } from './conversion.js';
import type { Cube, Member } from './cube-files.js';
import { allOf, operand, portable } from './sql.js';

export type Placed = Cube & { readonly table: string };

export interface Scope {
  readonly cube: Placed;
  readonly cubes: ReadonlyMap<string, Placed>;
  readonly target: Target;
  /** The members being expanded. */
  readonly within: readonly object[];
}

/** The keys that change no value. Any other, such as `rolling_window` or `sub_query`, does. */
const understood =
  /^(name|title|description|public|shown|meta|type|sql|format|currency|filters|primary_key|case|drill_members|drill_member_references|granularities|order|suggest_filter_values|links)$/;
const aggregates: Readonly<Record<string, string>> = {
  count: 'count(',
  sum: 'sum(',
  avg: 'avg(',
  min: 'min(',
  max: 'max(',
  count_distinct: 'count(DISTINCT ',
};

/** A measure as an aggregate over its cube's table, and the rows that it counts. */
export function measureSql(measure: Member, scope: Scope): { sql: string; filter: string } {
  const inner = entered(measure, scope);
  const filter = allOf(measure.filters.map(({ sql }) => expanded(sql, inner)));
  if (measure.type === 'number' && measure.sql && !filter) return { sql: expanded(measure.sql, inner), filter };
  const opening = Object.hasOwn(aggregates, measure.type)
    ? aggregates[measure.type]
    : decline(`Its type, ${measure.type}, has no exact equal.`);
  const value = measure.sql ? expanded(measure.sql, inner) : measure.type === 'count' ? '*' : decline('It has no sql.');
  return { sql: `${opening}${value})`, filter };
}

export function dimensionSql(dimension: Member, scope: Scope): string {
  const inner = entered(dimension, scope);
  if (!/^(string|number|boolean|time)$/.test(dimension.type)) decline(`Its type is ${dimension.type}.`);
  if (!dimension.case) return expanded(dimension.sql ?? decline('It has no sql.'), inner);
  const labelOf = (label: string | { sql: string }): string =>
    typeof label === 'string' ? scope.target.dialect.quoteText(label) : expanded(label.sql, inner);
  const branches = dimension.case.when.map(({ sql, label }) => `WHEN ${expanded(sql, inner)} THEN ${labelOf(label)}`);
  return [
    'CASE',
    ...branches,
    ...(dimension.case.else ? [`ELSE ${labelOf(dimension.case.else.label)}`] : []),
    'END',
  ].join(' ');
}

/** With each `{reference}` written out. Bare columns are the cube's own. */
export function expanded(sql: string, scope: Scope): string {
  const { cube: home, cubes, target } = scope;
  const filled = sql.replace(
    /\$?\{([^{}]*)\}(?:\.(\w+|"[^"]+"|`[^`]+`))?/g,
    (whole, reference: string, column?: string) => {
      const parts = reference.trim().split('.');
      const isCube = (name: string = ''): boolean => name === 'CUBE' || name === 'TABLE' || cubes.has(name);
      const [owner = '', name] = parts.length === 1 && !column ? ['CUBE', ...parts] : parts;
      if (parts.length > 2 || !isCube(owner) || Boolean(name) === Boolean(column))
        decline(`It refers to ${whole}, which is no column or member that was carried over.`);
      const cube = cubes.get(owner) ?? home;
      const text = column ?? memberSql(name ?? '', { ...scope, cube }, cube === home);
      return operand(text, cube === home ? undefined : cube.table, target);
    },
  );
  return portable(filled, target);
}

function memberSql(name: string, scope: Scope, isHome: boolean): string {
  const { dimensions, segments, measures, name: cube } = scope.cube;
  const named = <T extends { name: string }>(members: readonly T[]): T | undefined =>
    members.find((each) => each.name === name);
  const [dimension, segment, measure] = [named(dimensions), named(segments), named(measures)];
  if (dimension) return dimensionSql(dimension, scope);
  if (segment) return expanded(segment.sql, entered(segment, scope));
  if (!measure) return decline(`${cube} has no member ${name}.`);
  if (!isHome) decline(`It uses a measure of ${cube}, whose rows then depend on the join.`);
  const { sql, filter } = measureSql(measure, scope);
  // The filter goes inside, as Cube puts it.
  return filter
    ? sql.replace(
        /^(\w+\((?:DISTINCT )?)(.*)\)$/s,
        (_all, opening: string, value: string) =>
          `${opening}CASE WHEN ${filter} THEN ${value === '*' ? 1 : value} END)`,
      )
    : sql;
}

function entered(member: object, scope: Scope): Scope {
  if (scope.within.includes(member)) decline('It depends on itself.');
  const [other] = Object.entries(member).filter(([key, value]) => !understood.test(key) && value !== false);
  if (other) decline(`It has ${other[0]}, which has no equal here.`);
  return { ...scope, within: [...scope.within, member] };
}
