import { findClosestMatch } from '../base/closest-match.js';
import { Problem, throwProblem } from '../base/problem.js';
import { isAllowedFunction } from '../sql/functions.js';
import { type SqlGrammar, wordSet } from '../sql/grammar.js';
import type { ParsedSql } from '../sql/parser/parse.js';
import { isToken, type SqlToken } from '../sql/parser/tokens.js';
import {
  type AliasNode,
  type ExprNode,
  type FunctionCallNode,
  functionName,
  type IdentifierNode,
  type ObjectNameNode,
  type RelationNode,
  walkTree,
} from '../sql/tree.js';

/** Every variant and field that a plain query can hold. Whatever else the parser knows, now or later, is refused. */
const allowedKeys = wordSet(`
  Query Select SetOperation Values with recursive cte_tables materialized query body left right op set_quantifier rows
  content explicit_row token flavor distinct On projection UnnamedExpr ExprWithAlias Wildcard QualifiedWildcard
  ObjectName Expr opt_exclude Single Multiple opt_replace items column_name as_keyword from selection group_by
  Expressions All having qualify named_window window_before_qualify order_by kind options sort asc nulls_first
  limit_clause LimitOffset OffsetCommaLimit limit offset fetch quantity with_ties select_modifiers straight_join
  relation joins join_operator Table Derived NestedJoin UNNEST JsonTable alias explicit columns lateral subquery
  table_with_joins array_exprs with_ordinality inheritance Only index_directives MySql IndexedBy hint_type index_type
  index_names for_clause json_expr json_path Named ForOrdinality type path on_empty on_error Default
  Join Inner Left LeftOuter Right RightOuter FullOuter CrossJoin StraightJoin Semi Anti Using
  Identifier CompoundIdentifier CompoundFieldAccess root access_chain Dot Subscript Index index Slice lower_bound
  upper_bound stride name quoted Value value literal text TypedString Prefixed prefix Interval leading_field
  last_field leading_precision fractional_seconds_precision Week Custom expr negated Nested Tuple Array elem named
  BinaryOp UnaryOp AnyOp AllOp compare_op is_some IsNull IsNotNull IsTrue IsNotTrue IsFalse IsNotFalse IsUnknown
  IsNotUnknown IsDistinctFrom IsNotDistinctFrom In target List Subquery Exists Between low high Like ILike SimilarTo
  RLike regexp pattern escape_char any MemberOf array MatchAgainst match_value opt_search_modifier
  Case operand conditions condition result else_result Cast Convert charset Collate collation AtTimeZone timestamp
  time_zone Extract field syntax Ceil Floor DateTimeField Scale Position in Substring substring_from substring_for
  special shorthand Trim trim_where trim_what trim_characters Overlay overlay_what overlay_from overlay_for
  Function parameters args Unnamed ExprNamed arg operator duplicate_treatment clauses OrderBy Separator Limit
  JsonReturningClause IgnoreOrRespectNulls null_treatment filter within_group over WindowSpec NamedWindow window_name partition_by
  window_frame units start_bound end_bound Preceding Following Rollup Cube GroupingSets
  Dictionary key Lambda params One Many
`);

const clauseNames: Readonly<Record<string, string>> = {
  into: 'SELECT INTO',
  locks: 'Locking rows',
  sample: 'TABLESAMPLE',
  PGCustomBinaryOperator: 'OPERATOR()',
};

/**
 * Allowed types that the parser reports as `Custom`. Any other name could be a table's row type or a catalog lookup.
 */
const allowedCustomTypes = wordSet(`
  year money citext inet cidr timetz bpchar float4 float8 int1 int2 int4 int8 nchar long daterange tsrange tstzrange
  int4range int8range numrange jsonpath timestamp_s timestamp_ms timestamp_ns
`);

/** If the parser took one of these for a name, it has not read the statement as the engine will. */
const reservedWords = wordSet('select from join union where into table');

/** Throws unless every part of the statement is on the lists. */
export function checkAllowList({ query, tokens }: ParsedSql, grammar: SqlGrammar): void {
  const inFrom = new Set<unknown>();
  walkTree(query, (key, value) => {
    if (key === 'data_type' || key === 'type') return grammar.parser !== 'sqlite' && checkType(value);
    if (!allowedKeys.has(key)) throwProblem('clause_not_allowed', { clause: clauseNames[key] ?? keyToSqlWords(key) });
    if (key === 'join_operator' && typeof value === 'string')
      throwProblem('clause_not_allowed', { clause: keyToSqlWords(value) });
    if (key === 'relation') inFrom.add(checkRelation(value as RelationNode, grammar));
    else if (key === 'Table' && !inFrom.has(value)) throwProblem('table_shorthand_not_allowed');
    else if (key === 'Function' && !inFrom.has(value)) checkCall(value as FunctionCallNode, grammar);
    else if (key === 'Dot' && grammar.dotCallsFunction) throwProblem('field_access_not_allowed');
    else if (key === 'alias') checkAlias(value as AliasNode | IdentifierNode, tokens, grammar);
    const { name, quoted, token } = value as Partial<IdentifierNode>;
    if (typeof name === 'string' && !quoted) checkBareName(name, tokens[(token ?? 0) - 1]);
    return true;
  });
}

function checkRelation({ Table: table, Function: lateral }: RelationNode, grammar: SqlGrammar): unknown {
  const call = table?.args ? table : lateral;
  if (call && !grammar.tableFunctions.has(functionName(call))) {
    throwProblem('table_function_not_allowed', { name: functionName(call) });
  }
  return table ?? lateral;
}

function checkCall(call: FunctionCallNode, grammar: SqlGrammar): void {
  const name = functionName(call);
  // A quoted name can call a user-defined function, even if a built-in function has the same name.
  if (call.name.some((part) => part.Identifier.quoted)) throwProblem('function_quoted', { name });
  if (!isAllowedFunction(name, grammar)) {
    throwProblem('function_not_allowed', { name, suggestion: findClosestMatch(name, grammar.functions) });
  }
  const stars = call.args.List?.args?.some(({ Unnamed }) => Unnamed === 'Wildcard');
  if (stars && name !== 'count') throwProblem('function_star_not_allowed', { name });
}

/** Not needed for SQLite, where any word is a type. */
function checkType(type: unknown): false {
  if (JSON.stringify(type).includes('"Regclass"')) throwProblem('regclass_not_allowed');
  walkTree(type, (key, value) => {
    const name = key === 'Custom' ? functionName({ name: (value as [ObjectNameNode])[0] }) : undefined;
    if (name !== undefined && !allowedCustomTypes.has(name)) throwProblem('type_not_allowed', { name });
    if ((value as ExprNode | undefined)?.Function || key === 'Subquery') throwProblem('type_has_expression');
  });
  return false;
}

function checkAlias(alias: AliasNode | IdentifierNode, tokens: readonly SqlToken[], grammar: SqlGrammar): void {
  const { name, quoted, token } = 'token' in alias ? alias : alias.name;
  if (
    !quoted &&
    grammar.clauseKeywords?.has(name.toLowerCase()) &&
    !isToken(tokens[token - 1], 'as') &&
    !isToken(tokens[token + 1], 'as')
  ) {
    throwProblem('clause_not_allowed', { clause: name.toUpperCase() });
  }
}

function checkBareName(name: string, before: SqlToken | undefined): void {
  if (reservedWords.has(name.toLowerCase()) && !isToken(before, '.')) {
    throw new Problem('name_needs_quotes', { name });
  }
}

function keyToSqlWords(key: string): string {
  return key
    .replace(/^opt_/, '')
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
    .toUpperCase();
}
