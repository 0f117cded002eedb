import { didYouMean } from '../nearest.js';
import { Problem } from '../problem.js';
import { isAllowedFunction } from './functions.js';
import { type Grammar, wordSet } from './grammar.js';
import type { Parsed } from './parse.js';
import { isToken, type Token } from './tokens.js';
import { type Call, type Expr, functionName, type Name, type Path, type Relation, walk } from './tree.js';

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

/** Types that the parser has no variant for. Any other name could be a table's row type or a catalog look-up. */
const otherTypes = wordSet(`
  year money citext inet cidr timetz bpchar float4 float8 int1 int2 int4 int8 nchar long daterange tsrange tstzrange
  int4range int8range numrange jsonpath timestamp_s timestamp_ms timestamp_ns
`);

/** If the parser took one of these for a name, it has not read the statement as the engine will. */
const reserved = wordSet('select from join union where into table');

/** Throws unless every part of the statement is on the lists. */
export function checkAllowed({ query, tokens }: Parsed, grammar: Grammar): void {
  const inFrom = new Set<unknown>();
  walk(query, (key, value) => {
    if (key === 'data_type' || key === 'type') return grammar.parser !== 'sqlite' && checkType(value);
    if (!allowedKeys.has(key)) refuse(`${clauseNames[key] ?? spelled(key)} is not allowed in a read-only query.`);
    if (key === 'relation') inFrom.add(checkRelation(value as Relation, grammar));
    else if (key === 'Table' && !inFrom.has(value)) refuse('Read a table with SELECT … FROM, not TABLE x or IN x.');
    else if (key === 'Function' && !inFrom.has(value)) checkCall(value as Call, grammar);
    else if (key === 'Dot' && grammar.dotCalls) refuse("(value).field is not allowed; use to_jsonb(value)->>'field'.");
    const { name, quoted, token } = value as Partial<Name>;
    if (typeof name === 'string' && !quoted) checkBareName(name, tokens[(token ?? 0) - 1]);
    return true;
  });
}

function checkRelation({ Table: table, Function: lateral }: Relation, grammar: Grammar): unknown {
  const call = table?.args ? table : lateral;
  if (call && !grammar.tableFunctions.has(functionName(call))) {
    refuse(`The table function ${functionName(call)}() is not allowed.`);
  }
  return table ?? lateral;
}

function checkCall(call: Call, grammar: Grammar): void {
  const name = functionName(call);
  // A quoted name reaches a function of the database's own, even where a built-in one is spelled the same.
  if (call.name.some((part) => part.Identifier.quoted)) refuse(`Write the function ${name}() without quotes.`);
  if (!isAllowedFunction(name, grammar)) {
    refuse(`The function ${name}() is unknown here or not allowed.${didYouMean(name, grammar.functions)}`);
  }
  const stars = call.args.List?.args?.some(({ Unnamed }) => Unnamed === 'Wildcard');
  if (stars && name !== 'count') refuse(`${name}(*) is not allowed; name the columns.`);
}

/** Not needed for SQLite, where any word is a type. */
function checkType(type: unknown): false {
  if (JSON.stringify(type).includes('"Regclass"')) refuse('The type regclass is not allowed.');
  walk(type, (key, value) => {
    const name = key === 'Custom' ? functionName({ name: (value as [Path])[0] }) : undefined;
    if (name !== undefined && !otherTypes.has(name)) refuse(`The type ${name} is not allowed; use a built-in type.`);
    if ((value as Expr | undefined)?.Function || key === 'Subquery') refuse('A type cannot hold an expression.');
  });
  return false;
}

function checkBareName(name: string, before: Token | undefined): void {
  if (reserved.has(name.toLowerCase()) && !isToken(before, '.')) {
    throw new Problem('sql_invalid', `Syntax error near "${name}": quote it if it is a name.`);
  }
}

function spelled(key: string): string {
  return key
    .replace(/^opt_/, '')
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
    .toUpperCase();
}

function refuse(message: string): never {
  throw new Problem('sql_not_allowed', message);
}
