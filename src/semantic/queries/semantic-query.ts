import { z } from 'zod';
import { listQuerySchema } from '../lists/list-query.js';
import { funnelQuerySchema, retentionQuerySchema } from '../sequences/sequence-query.js';
import { type MetricQuery, metricQuerySchema } from './metric-query.js';

/** Every kind of query that code compiles from the semantic model. `query-compilers.ts` has a row for each. */
const querySchemas = {
  metric: metricQuerySchema,
  list: listQuerySchema,
  funnel: funnelQuerySchema,
  retention: retentionQuerySchema,
};

type QuerySchemas = typeof querySchemas;
export type SemanticQueryKind = keyof QuerySchemas;
export type QueryOfKind<Kind extends SemanticQueryKind> = z.infer<QuerySchemas[Kind]>;

export type SemanticQuery<Kind extends SemanticQueryKind = SemanticQueryKind> = {
  [Each in Kind]: { readonly kind: Each; readonly query: QueryOfKind<Each> };
}[Kind];

/** As a model writes it, in a reply or a plan: the kind beside the query's own keys. */
export type FlatQuery = { [Kind in SemanticQueryKind]: { kind: Kind } & QueryOfKind<Kind> }[SemanticQueryKind];

/** The keys that mean the same in every kind that has them. Code that reads only these serves all kinds. */
export type QueryScope = Pick<MetricQuery, 'by' | 'grain' | 'period' | 'filters' | 'limit' | 'timeColumn'>;

type FlatSchemas<Extra extends z.ZodRawShape> = {
  [Kind in SemanticQueryKind]: z.ZodObject<
    { kind: z.ZodLiteral<Kind> } & QuerySchemas[Kind]['shape'] & Extra,
    z.core.$strict
  >;
};

export const semanticQuerySchema = z.union(
  Object.entries(querySchemas).map(([kind, query]) => z.object({ kind: z.literal(kind), query })),
) as z.ZodType<SemanticQuery>;

/** An unknown key is refused: dropping it could drop a condition. */
export function flatQuerySchemas<Extra extends z.ZodRawShape>(extra: Extra): FlatSchemas<Extra> {
  return Object.fromEntries(
    Object.entries(querySchemas).map(([kind, { shape }]) => [
      kind,
      z.strictObject({ kind: z.literal(kind), ...shape, ...extra }),
    ]),
  ) as unknown as FlatSchemas<Extra>;
}

export function hasSemanticKind<Item extends { readonly kind: string }>(
  item: Item,
): item is Extract<Item, { kind: SemanticQueryKind }> {
  return Object.hasOwn(querySchemas, item.kind);
}

export function fromFlatQuery({ kind, ...query }: FlatQuery): SemanticQuery {
  return { kind, query } as SemanticQuery;
}

export function scopeOf({ query }: SemanticQuery): QueryScope {
  return query;
}

export function withScope(query: SemanticQuery, scope: Pick<QueryScope, 'period' | 'filters'>): SemanticQuery {
  return { ...query, query: { ...query.query, ...scope } } as SemanticQuery;
}
