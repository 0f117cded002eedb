import { z } from 'zod';
import type { Grant } from '../../../access/grants/grant.js';
import { findExpressionColumns } from '../../../sql/expression-columns.js';
import { cannotImport } from '../conversion.js';
import { toQualifiedOperand } from '../imported-sql.js';
import { type CubeScope, cubeDimensionSql } from './cube-members.js';

/** The columns of its own table that each member reads, for the members that were carried over. */
export type ColumnsByMember = ReadonlyMap<string, readonly string[]>;

type CubePolicyFilter =
  | { and: CubePolicyFilter[] }
  | { or: CubePolicyFilter[] }
  | { member: string; operator: string; values: (string | number | boolean)[] };

const policyFilterSchema: z.ZodType<CubePolicyFilter> = z.lazy(() =>
  z.union([
    z.strictObject({ and: z.array(policyFilterSchema).min(1) }),
    z.strictObject({ or: z.array(policyFilterSchema).min(1) }),
    z.strictObject({
      member: z.string(),
      operator: z.string(),
      values: z.preprocess((values) => [values ?? []].flat(), z.array(z.union([z.string(), z.number(), z.boolean()]))),
    }),
  ]),
);
const members = z.union([z.literal('*'), z.array(z.string())]).optional();
const policySchema = z.strictObject({
  role: z.string().optional(),
  group: z.string().optional(),
  groups: z.array(z.string()).optional(),
  member_level: z.strictObject({ includes: members, excludes: members }).optional(),
  row_level: z
    .strictObject({ filters: z.array(policyFilterSchema).default([]), allow_all: z.boolean().optional() })
    .optional(),
});

const comparisons: Readonly<Record<string, string>> = {
  equals: '=',
  in: '=',
  notEquals: '<>',
  notIn: '<>',
  gt: '>',
  gte: '>=',
  lt: '<',
  lte: '<=',
};

/** Returns one grant per policy, or throws a `Problem`. Cube exposes only its members, so no grant allows free SQL. */
export function convertCubePolicies(scope: CubeScope, reads: ColumnsByMember, joinColumns: readonly string[]): Grant[] {
  const { table, access_policy: policies = [{ group: '*' }] } = scope.cube;
  return policies.flatMap((written) => {
    const { data: policy, error } = policySchema.safeParse(written);
    const issue = error?.issues[0];
    if (!policy)
      cannotImport(
        `A grant cannot say its ${issue?.code === 'unrecognized_keys' ? issue.keys.join(', ') : issue?.path.join('.')}.`,
      );
    const who = [policy.role ?? [], policy.group ?? [], policy.groups ?? []].flat().map(toGroupName);
    if (who.length === 0) cannotImport('It names no group.');
    const { includes = '*', excludes = [] } = policy.member_level ?? {};
    const isAllowed = (name: string): boolean =>
      (includes === '*' || includes.includes(name)) && excludes !== '*' && !excludes.includes(name);
    if (![...reads.keys()].some(isAllowed) && (includes !== '*' || excludes.length > 0)) return [];
    const { filters = [], allow_all: allowAll } = policy.row_level ?? {};
    if (policy.row_level && filters.length === 0 && !allowAll) return [];

    const needed = new Set(
      [...joinColumns, ...[...reads].flatMap(([name, columns]) => (isAllowed(name) ? columns : []))].map((name) =>
        name.toLowerCase(),
      ),
    );
    const hidden = [...reads].flatMap(([name, columns]) => {
      const own = columns.filter((column) => !needed.has(column.toLowerCase()));
      if (!isAllowed(name) && own.length === 0)
        cannotImport(`Grants hide columns, and ${name} reads none that the allowed members can do without.`);
      return own;
    });
    return {
      who: who.length > 1 ? who : (who[0] ?? ''),
      tables: [table],
      rows: filters.length > 0 ? { [table]: filterToSql({ and: filters }, scope) } : undefined,
      hide: hidden.length > 0 ? [...new Set(hidden)].map((column) => `${table}.${column}`) : undefined,
      modelSql: false,
    };
  });
}

function toGroupName(name: string): string {
  if (name === 'everyone' || !/^(\*|[\p{L}\p{N}_-]{1,64})$/u.test(name))
    cannotImport(`"${name}" cannot be a group's name here.`);
  return name === '*' ? 'everyone' : name;
}

function filterToSql(rule: CubePolicyFilter, scope: CubeScope): string {
  const joined = (parts: readonly string[], by: string): string =>
    parts.length > 1 ? `(${parts.join(` ${by} `)})` : (parts[0] ?? '');
  if ('and' in rule)
    return joined(
      rule.and.map((each) => filterToSql(each, scope)),
      'AND',
    );
  if ('or' in rule)
    return joined(
      rule.or.map((each) => filterToSql(each, scope)),
      'OR',
    );
  const { cube, target } = scope;
  const dimension = cube.dimensions.find(({ name }) =>
    [name, `${cube.name}.${name}`, `CUBE.${name}`].includes(rule.member),
  );
  const own = dimension && dimension.type !== 'time' && cubeDimensionSql(dimension, scope);
  if (!own || findExpressionColumns(own, target.dialect.grammar).some(({ table }) => table))
    cannotImport(`It filters on ${rule.member}, which is a time or no dimension of this table alone.`);
  const sql = toQualifiedOperand(own, undefined, target);
  if (rule.operator === 'set' || rule.operator === 'notSet')
    return `${sql} IS ${rule.operator === 'set' ? 'NOT ' : ''}NULL`;
  const sign = Object.hasOwn(comparisons, rule.operator) && comparisons[rule.operator];
  if (!sign || rule.values.length === 0 || (rule.values.length > 1 && !['=', '<>'].includes(sign)))
    cannotImport(`Its filter's operator, ${rule.operator}, has no exact equal with these values.`);
  const tests = rule.values.map((value) => `${sql} ${sign} ${filterValueToSql(String(value), dimension.type, scope)}`);
  // Cube keeps NULLs in a negation.
  return sign === '<>' ? joined([joined(tests, 'AND'), `${sql} IS NULL`], 'OR') : joined(tests, 'OR');
}

function filterValueToSql(value: string, type: string, { target }: CubeScope): string {
  const attribute = /^\{\s*(?:security_?context|user_?attributes)\.(?:cubeCloud\.userAttributes\.)?(\w+)\s*\}$/i.exec(
    value,
  )?.[1];
  if (attribute) return attribute === 'email' ? ':user.email' : `:${attribute}`;
  if (/[{}]/.test(value)) cannotImport(`Its filter's value, ${value}, is computed.`);
  return type !== 'string' && /^(-?\d+(\.\d+)?|true|false)$/.test(value) ? value : target.dialect.quoteText(value);
}
