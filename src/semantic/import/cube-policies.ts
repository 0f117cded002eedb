import { z } from 'zod';
import type { Grant } from '../../access/grant.js';
import { columnsIn } from '../../guard/columns-in.js';
import { decline } from '../lookup.js';
import { dimensionSql, type Scope } from './cube-members.js';
import { operand } from './sql.js';

/** The columns of its own table that each member reads, for the members that were carried over. */
export type Reads = ReadonlyMap<string, readonly string[]>;

type Filter =
  { and: Filter[] } | { or: Filter[] } | { member: string; operator: string; values: (string | number | boolean)[] };

const filter: z.ZodType<Filter> = z.lazy(() =>
  z.union([
    z.strictObject({ and: z.array(filter).min(1) }),
    z.strictObject({ or: z.array(filter).min(1) }),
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
  row_level: z.strictObject({ filters: z.array(filter).default([]), allow_all: z.boolean().optional() }).optional(),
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

/** One grant for each policy, or a `Problem`. Cube shows nothing but members, so none allows free SQL. */
export function grantsOf(scope: Scope, reads: Reads, joinColumns: readonly string[]): Grant[] {
  const { table, access_policy: policies = [{ group: '*' }] } = scope.cube;
  return policies.flatMap((written) => {
    const { data: policy, error } = policySchema.safeParse(written);
    const issue = error?.issues[0];
    if (!policy)
      decline(
        `A grant cannot say its ${issue?.code === 'unrecognized_keys' ? issue.keys.join(', ') : issue?.path.join('.')}.`,
      );
    const who = [policy.role ?? [], policy.group ?? [], policy.groups ?? []].flat().map(groupNamed);
    if (who.length === 0) decline('It names no group.');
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
        decline(`Grants hide columns, and ${name} reads none that the allowed members can do without.`);
      return own;
    });
    return {
      who: who.length > 1 ? who : (who[0] ?? ''),
      tables: [table],
      rows: filters.length > 0 ? { [table]: ruleOf({ and: filters }, scope) } : undefined,
      hide: hidden.length > 0 ? [...new Set(hidden)].map((column) => `${table}.${column}`) : undefined,
      modelSql: false,
    };
  });
}

function groupNamed(name: string): string {
  if (name === 'everyone' || !/^(\*|[\p{L}\p{N}_-]{1,64})$/u.test(name))
    decline(`"${name}" cannot be a group's name here.`);
  return name === '*' ? 'everyone' : name;
}

function ruleOf(rule: Filter, scope: Scope): string {
  const joined = (parts: readonly string[], by: string): string =>
    parts.length > 1 ? `(${parts.join(` ${by} `)})` : (parts[0] ?? '');
  if ('and' in rule)
    return joined(
      rule.and.map((each) => ruleOf(each, scope)),
      'AND',
    );
  if ('or' in rule)
    return joined(
      rule.or.map((each) => ruleOf(each, scope)),
      'OR',
    );
  const { cube, target } = scope;
  const dimension = cube.dimensions.find(({ name }) =>
    [name, `${cube.name}.${name}`, `CUBE.${name}`].includes(rule.member),
  );
  const own = dimension && dimension.type !== 'time' && dimensionSql(dimension, scope);
  if (!own || columnsIn(own, target.dialect.grammar).some(({ table }) => table))
    decline(`It filters on ${rule.member}, which is a time or no dimension of this table alone.`);
  const sql = operand(own, undefined, target);
  if (rule.operator === 'set' || rule.operator === 'notSet')
    return `${sql} IS ${rule.operator === 'set' ? 'NOT ' : ''}NULL`;
  const sign = Object.hasOwn(comparisons, rule.operator) && comparisons[rule.operator];
  if (!sign || rule.values.length === 0 || (rule.values.length > 1 && !['=', '<>'].includes(sign)))
    decline(`Its filter's operator, ${rule.operator}, has no exact equal with these values.`);
  const tests = rule.values.map((value) => `${sql} ${sign} ${operandOf(String(value), dimension.type, scope)}`);
  // Cube keeps NULLs in a negation.
  return sign === '<>' ? joined([joined(tests, 'AND'), `${sql} IS NULL`], 'OR') : joined(tests, 'OR');
}

function operandOf(value: string, type: string, { target }: Scope): string {
  const attribute = /^\{\s*(?:security_?context|user_?attributes)\.(?:cubeCloud\.userAttributes\.)?(\w+)\s*\}$/i.exec(
    value,
  )?.[1];
  if (attribute) return attribute === 'email' ? ':user.email' : `:${attribute}`;
  if (/[{}]/.test(value)) decline(`Its filter's value, ${value}, is computed.`);
  return type !== 'string' && /^(-?\d+(\.\d+)?|true|false)$/.test(value) ? value : target.dialect.quoteText(value);
}
