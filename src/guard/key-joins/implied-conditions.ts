import { findAggregateCalls } from '../../sql/functions.js';
import {
  type ColumnOrigin,
  postGroupingClauses,
  type RelationField,
  type ResolvedSql,
  type SelectBlock,
} from '../../sql/resolver/resolved-query.js';
import { columnPath, type ExprNode, findNodes, groupByKeys, orderByKeys, selectedExprs } from '../../sql/tree.js';
import { cannotFail } from '../rewrite/barrier.js';
import type { TableExposure } from '../table-exposure.js';
import { findJoinEqualities, type JoinEquality } from './join-equalities.js';

/**
 * Drops the row condition of a table that is joined on its whole key from a table whose visible rows point only at
 * visible rows of it. The join then does the condition's work, and the engine is spared a second pass over those rows.
 */
export function dropImpliedRowConditions(exposed: readonly TableExposure[], resolved: ResolvedSql): TableExposure[] {
  const keyJoins = exposed.map((exposure) => findKeyJoin(exposure, exposed, resolved));
  if (!keyJoins.some(Boolean)) return [...exposed];
  const isHarmless = createHarmlessUseTest(
    keyJoins.flatMap((join) => join ?? []),
    resolved,
  );
  return exposed.map((exposure, at) => {
    const join = keyJoins[at];
    // A planner may copy a condition on the pointing column to the column that it equals.
    const isWatched = ({ use, column }: ColumnOrigin): boolean =>
      use === exposure.use || !!join?.some(({ other }) => other.use === use && other.column === column);
    return join && isHarmless(isWatched) ? { ...exposure, rowConditions: [] } : exposure;
  });
}

function findKeyJoin(
  { use, policy, rowConditions }: TableExposure,
  exposed: readonly TableExposure[],
  resolved: ResolvedSql,
): JoinEquality[] | undefined {
  // Any other condition narrows the rows to those where a column is unmasked, which the join does not.
  if (rowConditions.length !== 1 || rowConditions[0] !== policy.rows) return undefined;
  const keys = policy.keysFromVisibleRows?.() ?? [];
  if (keys.length === 0) return undefined;
  const isConverted = (origin: ColumnOrigin): boolean =>
    exposed.some((each) => each.use === origin.use && each.conversions.has(origin.column));
  // SQLite compares text by the collation of the left side, so a join can match a row that the key does not.
  const comparesLikeKey = ({ own, other }: JoinEquality): boolean =>
    own.column.type === other.column.type &&
    !(resolved.grammar.parser === 'sqlite' && own.column.type === 'text') &&
    ![own, other].some(isConverted);
  for (const equalities of findJoinEqualities(use, resolved)) {
    for (const child of new Set(equalities.map(({ other }) => other.use))) {
      const usable = equalities.filter((each) => each.other.use === child && comparesLikeKey(each));
      for (const { columns, references } of keys.filter(({ from }) => from === child.table.name)) {
        const join = columns.flatMap(
          (name, at) =>
            usable.find(({ own, other }) => other.column.name === name && own.column.name === references[at]) ?? [],
        );
        if (join.length === columns.length) return join;
      }
    }
  }
  return undefined;
}

/**
 * With no condition of its own, a table's forbidden rows are scanned before the join removes them. An error raised then
 * could print one, or show that it exists. So its columns may only be passed on, sorted, aggregated or joined on the key, or
 * else be tested in a statement where no condition can fail.
 */
function createHarmlessUseTest(
  keyEqualities: readonly JoinEquality[],
  { blocks, references, grammar }: ResolvedSql,
): (isWatched: (origin: ColumnOrigin) => boolean) => boolean {
  const passedOn = blocks.flatMap(({ select, query }) =>
    [...selectedExprs(select), ...groupByKeys(select), ...orderByKeys(query).map((expr) => expr.IsNull ?? expr)].filter(
      columnPath,
    ),
  );
  const aggregates = blocks
    .flatMap((block) => findAggregateCalls(postGroupingClauses(block), grammar))
    .filter((call) => findNodes(call, 'Select').length === 0);
  // A condition on a subquery's column stands for whatever computes that column.
  const conditionsCannotFail = (block: SelectBlock): boolean =>
    block.sources.every((source) => source.use)
      ? conditionsOf(block).every((expr) => cannotFail(expr, grammar))
      : block.sources.length === 1 && conditionsOf(block).length === 0;
  const mayTest = !grammar.comparisonsCanFail && blocks.every(conditionsCannotFail);
  const tests = mayTest ? blocks.map(conditionsOf) : keyEqualities.map(({ expr }) => expr);
  const harmless = new Set(findNodes<number>([passedOn, aggregates, tests], 'token'));
  const otherFields = new Set<RelationField>(
    [...references].flatMap(([token, { fields }]) => (harmless.has(token) ? [] : fields)),
  );
  for (const field of otherFields) for (const inner of field.passesOn ?? []) otherFields.add(inner);
  const origins = [...otherFields].flatMap((field) => field.origins);
  // NATURAL and USING compare columns with no expression, and an unknown name could be any column.
  const hasUnseenUse =
    blocks.some(({ sharedColumns }) => sharedColumns.length > 0 && !mayTest) ||
    [...references.values()].some(({ fields }) => fields.length === 0);
  return (isWatched) => !hasUnseenUse && !origins.some(isWatched);
}

function conditionsOf({ select }: SelectBlock): ExprNode[] {
  return [
    ...findNodes<ExprNode>(select.from, 'On'),
    select.selection ?? [],
    select.having ?? [],
    select.qualify ?? [],
  ].flat();
}
