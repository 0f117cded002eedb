import type { Join } from '../semantic/model.js';
import { aggregatesIn, isAggregate, summaries } from './functions.js';
import type { Grammar } from './grammar.js';
import type { Policy } from './policy.js';
import {
  afterGrouping,
  type Block,
  type Origin,
  originOf,
  type Reading,
  referenceOf,
  type TableUse,
} from './reading.js';
import { visitReferences } from './references.js';
import {
  argumentExprs,
  type Call,
  columnPath,
  conjuncts,
  type Expr,
  findAll,
  functionName,
  groupKeys,
  itemExpr,
} from './tree.js';

/** What would let an aggregating block count one row many times, or show one row of its group. Nothing if it is plain. */
export function whyNotPlain(
  block: Block,
  reading: Reading,
  { dialect: { grammar }, joins }: Policy,
): string | undefined {
  const parents = joinedParents(block, reading, joins);
  if (!parents) return 'join only tables, each with JOIN … ON a foreign key and towards the table it points at';
  if (parents.some(({ touches }) => [...touches.keys()].some((column) => column.sensitive))) {
    return 'a sensitive column must belong to the table whose rows are counted';
  }
  if (findAll<Call>(block.select, 'Function').some((call) => grammar.tableFunctions.has(functionName(call)))) {
    return 'functions that return several rows cannot be used';
  }
  const own = new Set(block.sources);
  const inner = new Set(findAll<number>(findAll([block.select, block.query?.order_by], 'Select'), 'token'));
  for (const [token, { source }] of reading.references) {
    if (source && own.has(source) && inner.has(token)) return 'a subquery cannot read the columns of the outer query';
  }
  const call = aggregatesIn(afterGrouping(block), grammar).find((each) => !isPlainCall(each));
  if (call)
    return `${functionName(call)}() must be a sum, count, average or the like of plain columns; filter in WHERE`;
  return hasLooseColumn(block, reading, grammar) ? 'each column must be aggregated or named in GROUP BY' : undefined;
}

/** The tables that the counted one points at. Nothing unless every join is many-to-one, so that no row is repeated. */
function joinedParents({ select, sources }: Block, reading: Reading, joins: readonly Join[]): TableUse[] | undefined {
  const steps = select.from?.length === 1 ? (select.from[0]?.joins ?? []) : undefined;
  const uses = sources.flatMap((source) => source.use ?? []);
  if (!steps || uses.length !== sources.length || uses.length !== steps.length + 1) return undefined;
  const parents = steps.map(({ join_operator }, index) => {
    const pairs = conjuncts(findAll<Expr>(join_operator, 'On')[0]).map(({ BinaryOp: test }) =>
      test?.op === 'Eq' ? [originOf(test.left, reading), originOf(test.right, reading)] : [undefined],
    );
    if (pairs.flat().includes(undefined)) return undefined;
    const equates = (child: TableUse, column: string, parent: TableUse, reference?: string): boolean =>
      pairs.some(
        (pair) => pair.some((side) => is(side, child, column)) && pair.some((side) => is(side, parent, reference)),
      );
    const pointsAt = (child: TableUse, parent: TableUse): boolean =>
      joins.some(
        ({ from, columns, to, references, fansOut }) =>
          !fansOut &&
          from === child.policy.table.name &&
          to === parent.policy.table.name &&
          columns.every((column, at) => equates(child, column, parent, references[at])),
      );
    const [earlier, joined] = [uses.slice(0, index + 1), uses[index + 1] as TableUse];
    return earlier.some((use) => pointsAt(use, joined)) ? joined : earlier.find((use) => pointsAt(joined, use));
  });
  // Two tables that point at the same one would multiply each other.
  return parents.includes(undefined) || new Set(parents).size < parents.length ? undefined : (parents as TableUse[]);
}

function is(origin: Origin | undefined, use: TableUse, column: string | undefined): boolean {
  return origin?.use === use && origin.column.column.name === column;
}

function isPlainCall(call: Call): boolean {
  const [first, ...rest] = argumentExprs(call);
  const sorted = findAll<Expr>(findAll(call, 'within_group'), 'expr');
  const plain = (!first || first.Value || isArithmetic(first)) && rest.every((arg) => arg.Value);
  return summaries.has(functionName(call)) && !call.filter && !!plain && sorted.length === 0;
}

/** A constant inside a product or a difference could weigh one row above the rest, so there are none. */
function isArithmetic(expr: Expr): boolean {
  const { BinaryOp: binary, Nested: nested } = expr;
  if (nested) return isArithmetic(nested);
  if (!binary) return columnPath(expr) !== undefined;
  return (
    ['Plus', 'Minus', 'Multiply'].includes(String(binary.op)) && isArithmetic(binary.left) && isArithmetic(binary.right)
  );
}

/** SQLite and MariaDB fill such a column from one row of the group. */
function hasLooseColumn(block: Block, reading: Reading, grammar: Grammar): boolean {
  const { references } = reading;
  const { projection = [], group_by } = block.select;
  if (!projection.every(itemExpr)) return true;
  if (group_by.All) return false;
  const spell = (node: unknown): string =>
    JSON.stringify(node, (key, value) => {
      const { source, fields } = referenceOf(value, reading) ?? {};
      if (source) return [block.sources.indexOf(source), source.fields.indexOf(fields?.[0] as never)];
      return key === 'token' ? undefined : value;
    });
  const meant = (key: Expr): Expr | undefined => {
    if (key.Value) return itemExpr(projection[Number(key.Value.text) - 1]);
    const { source, fields } = references.get(key.Identifier?.token ?? -1) ?? {};
    return fields?.[0] && !source ? itemExpr(projection[block.outputs.indexOf(fields[0])]) : key;
  };
  const sets = ['Rollup', 'Cube', 'GroupingSets'].flatMap((kind) => findAll<Expr[][]>(group_by, kind).flat(2));
  const keys = new Set([...groupKeys(block.select), ...sets].map((key) => spell(meant(key))));
  // What is left of the block once its grouping keys are blanked out.
  const rest = JSON.parse(JSON.stringify(afterGrouping(block), (_, value) => (keys.has(spell(value)) ? {} : value)));
  let loose = false;
  visitReferences(rest, grammar, {
    column([first]) {
      const reference = references.get(first?.token ?? -1);
      loose ||= reference !== undefined && (reference.source !== undefined || reference.fields.length === 0);
    },
    row() {
      loose = true;
    },
    call: (call) => !isAggregate(call, grammar),
  });
  return loose;
}
