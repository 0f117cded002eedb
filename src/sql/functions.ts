import { type SqlGrammar, wordSet } from './grammar.js';
import { type FunctionCallNode, functionName } from './tree.js';
import { visitReferences } from './visit-references.js';

/** Aggregates that count or add up all their rows, and so never pick out one of them. */
export const summaryAggregates = wordSet(`
  count count_if countif approx_count_distinct sum total avg mean stddev stddev_pop stddev_samp std stdev variance
  var_pop var_samp corr covar_pop covar_samp regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx
  regr_sxy regr_syy skewness kurtosis entropy geomean
  uniq uniqexact uniqcombined uniqif uniqexactif sumif avgif stddevpop stddevsamp varpop varsamp covarpop covarsamp
  approx_distinct
`);

/** Aggregates whose result can be the value of one row, or be decided by one row. */
const rowValueAggregates = wordSet(`
  min max median mode percentile_cont percentile_disc quantile quantile_cont quantile_disc approx_quantile
  lower_quartile upper_quartile mad product weighted_avg bool_and bool_or every
  any_value arbitrary first last arg_max arg_min argmax argmin max_by min_by array_agg list string_agg listagg
  group_concat histogram bit_and bit_or bit_xor json_agg jsonb_agg json_object_agg jsonb_object_agg json_arrayagg
  json_objectagg json_group_array json_group_object
  minif maxif anylast argminif argmaxif grouparray groupuniqarray medianexact quantiles quantileexact
  quantileexactinclusive quantileif avgweighted topk approx_percentile percentile percentile_approx collect_list
  collect_set
`);

const scalarFunctions = wordSet(`
  row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value
  coalesce nullif greatest least grouping rollup cube row
  abs sign ceil ceiling floor round trunc mod power pow sqrt exp ln log log2 log10 pi random degrees radians
  sin cos tan cot asin acos atan atan2 sinh cosh tanh
  lower upper length char_length character_length octet_length bit_length concat concat_ws left right lpad rpad ltrim
  rtrim trim replace reverse repeat substr substring position ascii char md5
  now current_date current_time current_timestamp localtime localtimestamp
`);

/** A listed function that the engine lacks is still allowed. It then fails with the engine's own error message. */
export function isAllowedFunction(name: string, grammar: SqlGrammar): boolean {
  return scalarFunctions.has(name) || isAggregateName(name) || grammar.functions.has(name);
}

/** Whether a function of this name, in lower case, can fold a group of rows into one. */
export function isAggregateName(name: string): boolean {
  return summaryAggregates.has(name) || rowValueAggregates.has(name);
}

/** Whether the call folds a group of rows into one. With OVER it does not, nor does SQLite's `max(a, b)`. */
export function isAggregateCall(call: FunctionCallNode, grammar: SqlGrammar): boolean {
  const name = functionName(call);
  const scalar = grammar.parser === 'sqlite' && /^m(in|ax)$/.test(name) && call.args.List?.args?.length !== 1;
  return !call.over && !scalar && isAggregateName(name);
}

/** The aggregates of an expression, leaving out those of its subqueries. */
export function findAggregateCalls(node: unknown, grammar: SqlGrammar): FunctionCallNode[] {
  const calls: FunctionCallNode[] = [];
  visitReferences(node, grammar, { call: (call) => calls.push(call) });
  return calls.filter((call) => isAggregateCall(call, grammar));
}
