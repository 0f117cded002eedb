import { argumentExprs, type Call, type Expr, findAll, functionName } from '../../guard/tree.js';
import type { SemanticModel } from '../../semantic/model.js';
import { joinsOf } from '../../semantic/route.js';
import { findOwn, isAggregate } from './expressions.js';
import {
  columnsOf,
  originOf,
  outputsOf,
  type Scope,
  type Source,
  selectedBy,
  type Use,
  useOf,
  usesIn,
} from './scopes.js';

/** A source that can meet one row of the others several times. */
export interface Repeater {
  readonly source: Source;
  /** The table whose rows do the repeating. */
  readonly table: string;
  /** It is joined by a declared many-to-one key, and nothing in the query may narrow it to one row. */
  readonly sure: boolean;
}

type Known = Map<Source, Set<string>>;

/** What repeats a row of `fixed` within one group of the scope. Sources with unknown keys are given the benefit. */
export function repeatersOf(fixed: readonly Source[], scope: Scope, model: SemanticModel): Repeater[] {
  const grouped = groupedBy(scope).flatMap((expr) => useOf(expr, scope) ?? []);
  const known = closure([...fixed.flatMap(everyColumn), ...grouped], scope, model);
  return scope.sources.flatMap((source) => {
    if (fixed.includes(source) || isPinned(source, known, model)) return [];
    const joined = equalities(scope).filter(([own, other]) => own.source === source && knows(known, other));
    const origins = joined.flatMap(([own]) => originOf(own) ?? []);
    const table = origins[0]?.table.name;
    if (!table || (source.inner && keysOf(source, model).length === 0 && isReshaped(source.inner))) return [];
    const keys = joinsOf(model, table).filter(({ from }) => from === table);
    const holds = (columns: readonly string[], names: readonly string[]): boolean =>
      columns.every((column) => names.includes(column.toLowerCase()));
    const joinedNames = origins.map(({ column }) => column.name.toLowerCase());
    const declared = keys.some(({ columns, oneToOne }) => !oneToOne && holds(columns, joinedNames));
    if (!declared && keysOf(source, model).length === 0) return [];
    // A link table with an id of its own may still hold each pair once.
    const linked = keys.filter(({ columns }) => holds(columns, [...(known.get(source) ?? [])])).length > 1;
    return [{ source, table, sure: declared && !linked && !isNarrowed(source, scope) }];
  });
}

/** Whether the groups themselves fix one row of the source. */
export function isGroupedOn(source: Source, scope: Scope, model: SemanticModel): boolean {
  const grouped = groupedBy(scope).flatMap((expr) => useOf(expr, scope) ?? []);
  return isPinned(source, closure(grouped, scope, model), model);
}

/** Whether the conditions leave the column only one value. */
export function isFixed(use: Use, scope: Scope, model: SemanticModel): boolean {
  return knows(closure([], scope, model), use);
}

/** GROUP BY's expressions, with positions and aliases looked up. */
export function groupedBy(scope: Scope): Expr[] {
  const selected = selectedBy(scope);
  const { Expressions: listed, All: all } = scope.select.group_by;
  if (all) return selected.map(({ expr }) => expr).filter((expr) => !aggregatesIn(expr));
  return (listed?.[0] ?? []).map((expr) => {
    if (expr.Value) return selected[Number(expr.Value.text) - 1]?.expr ?? expr;
    const alias = useOf(expr, scope) ? undefined : expr.Identifier?.name.toLowerCase();
    return selected.find(({ name }) => name === alias)?.expr ?? expr;
  });
}

/** Whether its rows are no longer those of its sources. */
export function isReshaped(scope: Scope): boolean {
  const { projection, distinct, qualify } = scope.select;
  const windowed = findAll(projection, 'over').length > 0;
  return (
    scope.limit !== undefined ||
    windowed ||
    Boolean(distinct ?? qualify) ||
    groupedBy(scope).length > 0 ||
    aggregatesIn(projection)
  );
}

/** Every column that has one value once `given` have, through equalities and keys. */
function closure(given: readonly Use[], scope: Scope, model: SemanticModel): Known {
  const known: Known = new Map(scope.sources.map((source) => [source, new Set()]));
  const pairs = equalities(scope);
  for (let fresh = [...given, ...constants(scope)], first = true; first || fresh.length > 0; first = false) {
    for (const { source, name } of fresh) known.get(source)?.add(name);
    fresh = [
      ...pairs.filter(([, other]) => knows(known, other)).map(([own]) => own),
      ...scope.sources.filter((source) => isPinned(source, known, model)).flatMap(everyColumn),
    ].filter((use) => !knows(known, use));
  }
  return known;
}

const keyLists = new WeakMap<Source, string[][]>();

function keysOf(source: Source, model: SemanticModel): string[][] {
  const keys =
    keyLists.get(source) ?? (source.inner ? derivedKeys(source, source.inner, model) : storedKeys(source, model));
  keyLists.set(source, keys);
  return keys;
}

function storedKeys({ table }: Source, model: SemanticModel): string[][] {
  if (!table) return [];
  const keys = [
    table.primaryKey,
    ...table.uniqueKeys,
    model.tables.find(({ name }) => name === table.name)?.key ?? [],
    ...joinsOf(model, table.name)
      .filter(({ to, fansOut }) => to === table.name && !fansOut)
      .map(({ references }) => references),
  ];
  return keys.filter((key) => key.length > 0).map((key) => key.map((column) => column.toLowerCase()));
}

function derivedKeys(source: Source, inner: Scope, model: SemanticModel): string[][] {
  const outputs = outputsOf(source);
  const grouped = groupedBy(inner);
  if (inner.limit === 1 || (grouped.length === 0 && aggregatesIn(inner.select.projection))) return [[]];
  // One column is a key if it fixes all that tells the rows apart.
  const apart = grouped.length > 0 ? grouped : inner.select.distinct ? outputs.map(({ expr }) => expr) : undefined;
  const fixesAll = (uses: readonly Use[]): boolean => {
    const known = closure(uses, inner, model);
    if (!apart) return inner.sources.every((each) => isPinned(each, known, model));
    return apart.every((expr) => usesIn(expr, inner).every((use) => knows(known, use)));
  };
  if (!apart && fixesAll([])) return [[]];
  const plain = outputs.filter(({ expr }) => !aggregatesIn(expr));
  const single = plain.filter(({ expr }) => fixesAll([useOf(expr, inner) ?? []].flat())).map(({ name }) => [name]);
  const whole = apart && fixesAll(plain.flatMap(({ expr }) => usesIn(expr, inner)));
  return whole ? [...single, plain.map(({ name }) => name)] : single;
}

/** Each one both ways round. */
export function equalities(scope: Scope): [Use, Use][] {
  return scope.conditions.flatMap(({ BinaryOp: test }): [Use, Use][] => {
    const [left, right] = test?.op === 'Eq' ? [useOf(test.left, scope), useOf(test.right, scope)] : [];
    return left && right
      ? [
          [left, right],
          [right, left],
        ]
      : [];
  });
}

function constants(scope: Scope): Use[] {
  const fixed = (subject: Expr, value: Expr): Use | undefined => {
    // Spellings that differ only in case are one value to whoever asked.
    const call = subject.Function;
    const column = call && /^(lower|upper)$/.test(functionName(call)) ? argumentExprs(call)[0] : subject;
    return usesIn(value, scope).length === 0 ? useOf(column, scope) : undefined;
  };
  return scope.conditions.flatMap(({ BinaryOp: test, In: among }) => {
    if (test?.op === 'Eq') return fixed(test.left, test.right) ?? fixed(test.right, test.left) ?? [];
    const [only, another] = among?.target.List ?? [];
    return (among && !among.negated && only && !another && fixed(among.expr, only)) || [];
  });
}

/** A test of its own columns, such as `is_primary = 1`, may leave one row. */
function isNarrowed(source: Source, scope: Scope): boolean {
  const narrows = (condition: Expr): boolean =>
    !(
      condition.BinaryOp?.op === 'Eq' &&
      useOf(condition.BinaryOp.left, scope) &&
      useOf(condition.BinaryOp.right, scope)
    ) && usesIn(condition, scope).some((use) => use.source === source);
  return (
    scope.conditions.some(narrows) ||
    (source.inner !== undefined && (source.inner.limit !== undefined || source.inner.select.selection !== undefined))
  );
}

const aggregatesIn = (node: unknown): boolean => findOwn<Call>(node, 'Function').some(isAggregate);
const everyColumn = (source: Source): Use[] => columnsOf(source).map((name) => ({ source, name }));
// A column of an outer query is a constant here.
const knows = (known: Known, { source, name }: Use): boolean => known.get(source)?.has(name) ?? true;
const isPinned = (source: Source, known: Known, model: SemanticModel): boolean =>
  keysOf(source, model).some((key) => key.every((name) => knows(known, { source, name })));
