import { throwProblem } from '../base/problem.js';
import type { Dialect } from '../sql/dialect.js';
import type { SqlFeature } from '../sql/grammar.js';
import { findNodes, type QueryNode } from '../sql/tree.js';

const hasNode = (key: string) => (query: QueryNode) => findNodes(query, key).length > 0;
const hasSetOperation = (name: string) => (query: QueryNode) =>
  findNodes<{ op: string }>(query, 'SetOperation').some(({ op }) => op === name);

const usesFeature: Readonly<Record<SqlFeature, (query: QueryNode) => boolean>> = {
  WITH: hasNode('cte_tables'),
  'WITH RECURSIVE': hasNode('recursive'),
  'window functions': hasNode('over'),
  LATERAL: hasNode('lateral'),
  INTERSECT: hasSetOperation('Intersect'),
  EXCEPT: hasSetOperation('Except'),
  VALUES: hasNode('Values'),
  JSON_TABLE: hasNode('JsonTable'),
  FILTER: hasNode('filter'),
};

/** The engine would give only a syntax error, which tells neither a person nor a model what to do. */
export function checkEngineFeatures(query: QueryNode, { name, grammar }: Dialect): void {
  const feature = grammar.lacks?.find((each) => usesFeature[each](query));
  if (feature) throwProblem('engine_lacks_feature', { engine: name, feature });
}
