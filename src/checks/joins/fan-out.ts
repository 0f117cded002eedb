import pluralize from 'pluralize';
import type { SemanticModel } from '../../semantic/model.js';
import type { ParsedSql } from '../../sql/parser/parse.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import type { Table } from '../../sql/schema.js';
import { argumentExprs, type FunctionCallNode, functionName } from '../../sql/tree.js';
import type { CheckFinding } from '../check-finding.js';
import { type ColumnUse, definingValue, findColumnUses, traceToStoredColumn } from '../sql-analysis/column-uses.js';
import { findOutsideSubqueries, nodeSourceText } from '../sql-analysis/expressions.js';
import { changesRowSet, type FanOutSource, findFanOutSources, isUniquePerGroup } from './cardinality.js';

interface FanOut {
  readonly fanOutSource: FanOutSource;
  /** The columns whose rows are repeated. */
  readonly uses: readonly ColumnUse[];
  readonly block: SelectBlock;
}

// For these columns repetition is usually intended, for example summing a price once for each sale.
const perUnitColumnPattern =
  /price|rate|cost|fee|credit|weight|length|duration|second|minute|hour|byte|size|单价|价格|成本|学分|时长|重量/i;

/** Sums, averages and counts that see one row several times because of a join. */
export function checkFanOut(blocks: readonly SelectBlock[], parsed: ParsedSql, model: SemanticModel): CheckFinding[] {
  return blocks.flatMap((block) =>
    findOutsideSubqueries<FunctionCallNode>([block.select.projection, block.select.having], 'Function').flatMap(
      (call): CheckFinding[] => {
        const name = functionName(call);
        const distinct = call.args.List?.duplicate_treatment === 'Distinct';
        if (call.over || distinct || !/^(sum|total|avg|count)$/.test(name)) return [];
        const read = findColumnUses(argumentExprs(call), block);
        const found =
          read.length > 0
            ? findFanOut(read, block, model)
            : name === 'count' && findCountStarFanOut(call, block, model);
        if (!found) return [];
        const counts =
          name === 'count' ||
          findOutsideSubqueries<{ result: object }[]>(call, 'conditions')
            .flat()
            .some(({ result }) => 'Value' in result);
        // Counting a customer's id in each customer's group is a way to count what is joined to it.
        if (counts && found.uses.every(({ source }) => isUniquePerGroup(source, block, model))) return [];

        const origins = found.uses.flatMap((use) => traceToStoredColumn(use, block) ?? []);
        const table = origins[0]?.table.name ?? found.uses[0]?.source.name ?? '';
        const isLikelyError = counts
          ? read.length > 0 &&
            origins.some((origin) => isEventTable(origin.table)) &&
            !isEventTable(found.fanOutSource.source.use?.table)
          : !origins.some(
              ({ column }) => perUnitColumnPattern.test(column.name) && !/total|amount|总/i.test(column.name),
            ) &&
            (name !== 'avg' || origins.some((origin) => isEventTable(origin.table)));
        const aggregate = nodeSourceText(call, parsed);
        const by = found.fanOutSource.table;
        const remedy = counts
          ? `Count the distinct key of ${table}`
          : `Aggregate ${table} in a CTE of its own before joining`;
        const repair = `${aggregate} sees each row of ${table} once for every matching row of ${by}. ${remedy}, test ${by} with EXISTS, or aggregate a column of ${by} instead.`;
        return [
          { kind: 'inflated', aggregate, table, by, certain: found.fanOutSource.isCertain && isLikelyError, repair },
        ];
      },
    ),
  );
}

function findFanOut(uses: readonly ColumnUse[], block: SelectBlock, model: SemanticModel): FanOut | undefined {
  const sources = [...new Set(uses.map(({ source }) => source))];
  const repeaters = findFanOutSources(sources, block, model);
  const repeater = repeaters.find(({ isCertain }) => isCertain) ?? repeaters[0];
  if (repeater) return { fanOutSource: repeater, uses, block };

  // The join may be inside a CTE that only passes its rows on.
  const inner = sources.length === 1 ? sources[0]?.inner : undefined;
  const deeper = inner && !changesRowSet(inner) ? uses.flatMap((use) => definingValue(use)?.reads ?? []) : [];
  return inner && deeper.length > 0 ? findFanOut(deeper, inner, model) : undefined;
}

/**
 * `count(*)` counts the joined rows. That is wrong if its alias names a table whose rows are repeated, or if every
 * table is repeated.
 */
function findCountStarFanOut(call: FunctionCallNode, block: SelectBlock, model: SemanticModel): FanOut | undefined {
  const label = block.outputs.find(({ expr }) => expr?.Function === call)?.name?.toLowerCase() ?? '';
  const words = label.split(/[^a-z]+/).filter((word) => !/^(count|cnt|n|num|number|of|total|)$/.test(word));
  const each = block.sources.map((source) => {
    const key = (source.use && source.fields[0]?.name) ?? '';
    const named =
      pluralize.singular(words.join('_')) === pluralize.singular(source.use?.table.path[1].toLowerCase() ?? '-');
    return { named, uses: [{ source, name: key }], repeater: findFanOutSources([source], block, model)[0] };
  });
  const { repeater, uses } =
    each.find(({ named }) => named) ?? (each.every((one) => one.repeater?.isCertain) ? each[0] : undefined) ?? {};
  return repeater && uses && { fanOutSource: repeater, uses, block };
}

/** Something that happened at a time, like an order, as opposed to its lines or a look-up table. */
function isEventTable(table: Table | undefined): boolean {
  return table?.columns.some(({ name, type }) => type.startsWith('date') && !/updat|modif|birth/i.test(name)) ?? false;
}
