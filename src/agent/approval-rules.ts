import { z } from 'zod';
import { digest } from '../base/digest.js';
import type { GuardedSql } from '../guard/guarded-sql.js';
import { compilerFor } from '../semantic/queries/query-compilers.js';
import { type SemanticQuery, scopeOf } from '../semantic/queries/semantic-query.js';
import type { SqlGrammar } from '../sql/grammar.js';
import { parseSqlQuery } from '../sql/parser/parse.js';
import { isToken } from '../sql/parser/tokens.js';
import { conjuncts, findNodes, type SelectNode, selectItemExpr } from '../sql/tree.js';
import type { Period } from '../text/periods/period.js';
import { periodSchema } from '../text/periods/period.js';
import type { AgentConfig } from './agent-config.js';
import { approvalTriggers } from './agent-config.js';
import type { AgentQuery } from './query/agent-query.js';

type ApprovalRules = AgentConfig['approval'];

/** `asked`: the asker wanted to see the plan first. The last two are for calls of outside tools. */
export const approvalReasonSchema = z.enum([...approvalTriggers, 'asked', 'tool_writes', 'tool_gets_rows']);

const queryBoundsSchema = z.object({
  period: periodSchema.optional(),
  /** Digests of the query's filters. A later query must keep all of them. */
  filters: z.array(z.string()).readonly(),
  /** The query's tables and sensitive columns, and the outputs built from them. A later query must not add any. */
  reads: z.array(z.string()).readonly(),
});

/** What the approver was shown. The approval covers nothing else. */
export const approvalScopeSchema = z.object({
  tables: z.array(z.string()).readonly(),
  /** As `table.column`. */
  sensitive: z.array(z.string()).readonly(),
  /** Left out if the database may not be asked before approval. */
  estimate: z.number().optional(),
  /** One entry per query. Permissions of different queries are never combined. */
  bounds: z.array(queryBoundsSchema).readonly(),
});

export const grantedApprovalSchema = z.object({
  scope: approvalScopeSchema,
  by: z.string(),
  until: z.number(),
  /** The asker approved it, because the rules required no other approver. */
  selfApproved: z.boolean().optional(),
  /** It was given to a schedule, so it covers any period. */
  recurring: z.boolean().optional(),
});

export type ApprovalReason = z.infer<typeof approvalReasonSchema>;
type QueryBounds = Readonly<z.infer<typeof queryBoundsSchema>>;
export type ApprovalScope = Readonly<z.infer<typeof approvalScopeSchema>>;
export type GrantedApproval = Readonly<z.infer<typeof grantedApprovalSchema>>;

interface ApprovalFacts {
  readonly statements: readonly GuardedSql[];
  readonly estimate?: number;
  readonly analysis: boolean;
  /** It has already run out of time once, so it is costly whatever the estimate. */
  readonly needsApprovalToRunLong?: boolean;
}

export function findApprovalReasons(
  { when, costlyRows }: ApprovalRules,
  { statements, estimate, analysis, needsApprovalToRunLong }: ApprovalFacts,
): ApprovalReason[] {
  const applies = {
    always: true,
    analysis,
    sensitive: statements.some(({ revealed }) => revealed.length > 0),
    costly: needsApprovalToRunLong || (estimate ?? 0) > costlyRows,
  };
  return when.filter((reason) => applies[reason]);
}

/** The asker decides if there are no approvers, or if they only wanted to see the plan first. */
export function chooseDecider({ approvers }: ApprovalRules, reasons: readonly ApprovalReason[]): 'asker' | 'approvers' {
  return approvers.length > 0 && reasons.some((reason) => reason !== 'asked') ? 'approvers' : 'asker';
}

export function buildApprovalScope(
  steps: readonly { query: AgentQuery; guarded: GuardedSql }[],
  estimate: number | undefined,
  grammar: SqlGrammar,
): ApprovalScope {
  return {
    tables: [...new Set(steps.flatMap(({ guarded }) => guarded.tables))],
    sensitive: [...new Set(steps.flatMap(({ guarded }) => revealedColumnNames(guarded)))],
    estimate,
    bounds: steps.map(({ query, guarded }) => {
      const { shows, ...bounds } =
        query.kind === 'sql' ? outlineSqlQuery(query.sql, grammar) : outlineSemanticQuery(query);
      const sensitive = revealedColumnNames(guarded);
      // Approval to see the average salary does not cover each person's salary.
      return { ...bounds, reads: [...guarded.tables, ...sensitive, ...(sensitive.length > 0 ? shows : [])] };
    }),
  };
}

/** Whether `next` stays inside `approved`: no extra table or column, no wider period and no filter removed. */
export function isWithinApprovedScope(
  next: ApprovalScope,
  approved: ApprovalScope,
  { costlyRows }: ApprovalRules,
): boolean {
  const isSubset = (some: readonly string[], all: readonly string[]): boolean =>
    some.every((each) => all.includes(each));
  // Planners' estimates drift from hour to hour.
  const affordable = (next.estimate ?? 0) <= Math.max(costlyRows, (approved.estimate ?? 0) * 1.25);
  const bounded = next.bounds.every(({ period, filters, reads }) =>
    approved.bounds.some(
      (shown) =>
        isSubset(shown.filters, filters) && isSubset(reads, shown.reads) && isPeriodInside(period, shown.period),
    ),
  );
  return (
    isSubset(next.tables, approved.tables) && isSubset(next.sensitive, approved.sensitive) && affordable && bounded
  );
}

type QueryOutline = Omit<QueryBounds, 'reads'> & { readonly shows: readonly string[] };

function revealedColumnNames({ revealed }: GuardedSql): string[] {
  return revealed.map(({ table, column }) => `${table}.${column}`);
}

function outlineSemanticQuery(query: SemanticQuery): QueryOutline {
  const { period, filters = [] } = scopeOf(query);
  const { readsOutside, ...parts } = compilerFor(query).parts(query.query);
  const narrowing = [...filters, ...parts.narrows].map(digestQueryPart);
  const shows = parts.shows.map(digestQueryPart);
  return readsOutside
    ? { filters: [...narrowing, digestQueryPart([readsOutside, period])], shows }
    : { period, filters: narrowing, shows };
}

/**
 * The effect of a condition depends on its position, so each is recorded with its SELECT and that SELECT's FROM clause.
 */
function outlineSqlQuery(sql: string, grammar: SqlGrammar): QueryOutline {
  const { query, tokens } = parseSqlQuery(sql, grammar);
  const selects = findNodes<SelectNode>(query, 'Select');
  const conditions = selects.flatMap(({ from, selection, having, qualify }, at) =>
    [from, ...[selection, having, qualify].flatMap(conjuncts)].map((part) => [at, part]),
  );
  const limits = ['limit_clause', 'fetch'].flatMap((key) => findNodes(query, key));
  const shape = {
    selects: selects.length,
    sets: findNodes<{ op: string }>(query, 'SetOperation').map(({ op }) => op),
    // The parser gives OR the wrong precedence after some operators, so a wider condition can look narrower. Count the
    // OR tokens too.
    alternatives: tokens.filter((token) => isToken(token, 'or', 'xor')).length,
    limits: limits.length > 0 && [limits, findNodes(query, 'order_by')],
  };
  const shows = selects.flatMap(({ projection, group_by }, at) =>
    [...(projection?.map((item) => selectItemExpr(item) ?? item) ?? ['*']), group_by].map((part) => [at, part]),
  );
  return { filters: [...conditions, shape].map(digestQueryPart), shows: shows.map(digestQueryPart) };
}

function digestQueryPart(part: unknown): string {
  return digest(JSON.stringify(part, (key, value: unknown) => (key === 'token' ? undefined : value)));
}

function isPeriodInside(inner: Period | undefined, outer: Period | undefined): boolean {
  const startsWithin = !outer?.start || (inner?.start ?? '') >= outer.start;
  return startsWithin && (!outer?.end || (inner?.end ?? '9999') <= outer.end);
}
