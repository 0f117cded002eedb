import { metricCompiler } from '../compiler/metric-compiler.js';
import { listCompiler } from '../lists/list-compiler.js';
import { funnelCompiler } from '../sequences/funnel-compiler.js';
import { retentionCompiler } from '../sequences/retention-compiler.js';
import type { QueryCompiler } from './query-compiler.js';
import type { QueryOfKind, SemanticQuery, SemanticQueryKind } from './semantic-query.js';

const compilers: { [Kind in SemanticQueryKind]: QueryCompiler<QueryOfKind<Kind>> } = {
  metric: metricCompiler,
  list: listCompiler,
  funnel: funnelCompiler,
  retention: retentionCompiler,
};

/** Use it as `compilerFor(query).compile(query.query, context)`. */
export function compilerFor<Kind extends SemanticQueryKind>({
  kind,
}: SemanticQuery<Kind>): QueryCompiler<QueryOfKind<Kind>> {
  return compilers[kind];
}
