import type { ImportTarget } from '../conversion.js';
import { cannotImport } from '../conversion.js';
import { joinWithAnd, normalizeImportedSql, toQualifiedOperand } from '../imported-sql.js';
import type { Cube, CubeMember } from './cube-files.js';

export type CubeWithTable = Cube & { readonly table: string };

export interface CubeScope {
  readonly cube: CubeWithTable;
  readonly cubes: ReadonlyMap<string, CubeWithTable>;
  readonly target: ImportTarget;
  /** The members being expanded. */
  readonly expansionStack: readonly object[];
}

/**
 * The keys that are supported or do not affect values. Any other key, such as `multi_stage` or `sub_query`, changes
 * the result.
 */
const supportedKeyPattern =
  /^(name|title|description|public|shown|meta|type|sql|format|currency|filters|primary_key|case|drill_members|drill_member_references|granularities|order|suggest_filter_values|links)$/;
const aggregatePrefixes: Readonly<Record<string, string>> = {
  count: 'count(',
  sum: 'sum(',
  avg: 'avg(',
  min: 'min(',
  max: 'max(',
  count_distinct: 'count(DISTINCT ',
};

/** A measure as an aggregate over its cube's table, and the rows that it counts. */
export function cubeMeasureSql(measure: CubeMember, scope: CubeScope): { sql: string; filter: string } {
  const inner = enterMember(measure, scope);
  const filter = joinWithAnd(measure.filters.map(({ sql }) => expandCubeReferences(sql, inner)));
  if (/^number(_agg)?$/.test(measure.type) && measure.sql && !filter)
    return { sql: expandCubeReferences(measure.sql, inner), filter };
  const opening = Object.hasOwn(aggregatePrefixes, measure.type)
    ? aggregatePrefixes[measure.type]
    : cannotImport(`Its type, ${measure.type}, has no exact equal.`);
  const value = measure.sql
    ? expandCubeReferences(measure.sql, inner)
    : measure.type === 'count'
      ? '*'
      : cannotImport('It has no sql.');
  return { sql: `${opening}${value})`, filter };
}

export function cubeDimensionSql(dimension: CubeMember, scope: CubeScope): string {
  const inner = enterMember(dimension, scope);
  if (!/^(string|number|boolean|time)$/.test(dimension.type)) cannotImport(`Its type is ${dimension.type}.`);
  if (!dimension.case) return expandCubeReferences(dimension.sql ?? cannotImport('It has no sql.'), inner);
  const labelSql = (label: string | { sql: string }): string =>
    typeof label === 'string' ? scope.target.dialect.quoteText(label) : expandCubeReferences(label.sql, inner);
  const branches = dimension.case.when.map(
    ({ sql, label }) => `WHEN ${expandCubeReferences(sql, inner)} THEN ${labelSql(label)}`,
  );
  return [
    'CASE',
    ...branches,
    ...(dimension.case.else ? [`ELSE ${labelSql(dimension.case.else.label)}`] : []),
    'END',
  ].join(' ');
}

/** With each `{reference}` written out. Bare columns are the cube's own. */
export function expandCubeReferences(sql: string, scope: CubeScope): string {
  const { cube: currentCube, cubes, target } = scope;
  const filled = sql.replace(
    /\$?\{([^{}]*)\}(?:\.(\w+|"[^"]+"|`[^`]+`))?/g,
    (whole, reference: string, column?: string) => {
      const parts = reference.trim().split('.');
      const isCube = (name: string = ''): boolean => name === 'CUBE' || name === 'TABLE' || cubes.has(name);
      const [owner = '', name] = parts.length === 1 && !column ? ['CUBE', ...parts] : parts;
      if (parts.length > 2 || !isCube(owner) || Boolean(name) === Boolean(column))
        cannotImport(`It refers to ${whole}, which is no column or member that was carried over.`);
      const cube = cubes.get(owner) ?? currentCube;
      const text = column ?? memberSql(name ?? '', { ...scope, cube }, cube === currentCube);
      return toQualifiedOperand(text, cube === currentCube ? undefined : cube.table, target);
    },
  );
  return normalizeImportedSql(filled, target);
}

function memberSql(name: string, scope: CubeScope, isCurrentCube: boolean): string {
  const { dimensions, segments, measures, name: cube } = scope.cube;
  const named = <T extends { name: string }>(members: readonly T[]): T | undefined =>
    members.find((each) => each.name === name);
  const [dimension, segment, measure] = [named(dimensions), named(segments), named(measures)];
  if (dimension) return cubeDimensionSql(dimension, scope);
  if (segment) return expandCubeReferences(segment.sql, enterMember(segment, scope));
  if (!measure) return cannotImport(`${cube} has no member ${name}.`);
  if (!isCurrentCube) cannotImport(`It uses a measure of ${cube}, whose rows then depend on the join.`);
  const { sql, filter } = cubeMeasureSql(measure, scope);
  // The filter goes inside, as Cube puts it.
  return filter
    ? sql.replace(
        /^(\w+\((?:DISTINCT )?)(.*)\)$/s,
        (_all, opening: string, value: string) =>
          `${opening}CASE WHEN ${filter} THEN ${value === '*' ? 1 : value} END)`,
      )
    : sql;
}

function enterMember(member: object, scope: CubeScope): CubeScope {
  if (scope.expansionStack.includes(member)) cannotImport('It depends on itself.');
  const [other] = Object.entries(member).filter(([key, value]) => !supportedKeyPattern.test(key) && value !== false);
  if (other) cannotImport(`It has ${other[0]}, which has no equal here.`);
  return { ...scope, expansionStack: [...scope.expansionStack, member] };
}
