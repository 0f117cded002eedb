import pluralize from 'pluralize';
import type { Table } from '../../datasources/schema.js';
import type { Parsed } from '../../guard/parse.js';
import { argumentExprs, type Call, functionName } from '../../guard/tree.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findOwn, isAggregate, writtenOf } from './expressions.js';
import type { Finding } from './finding.js';
import { isGroupedOn, isReshaped, type Repeater, repeatersOf } from './repeats.js';
import { definitionOf, originOf, type Scope, selectedBy, type Use, usesIn } from './scopes.js';

interface Repetition {
  readonly repeater: Repeater;
  /** The columns whose rows are repeated. */
  readonly uses: readonly Use[];
  readonly scope: Scope;
}

// Adding up a price once for each sale is what is meant.
const perUse =
  /price|rate|cost|fee|credit|weight|length|duration|second|minute|hour|byte|size|单价|价格|成本|学分|时长|重量/i;

/** Sums, averages and counts that see one row several times because of a join. */
export function inflationIn(scopes: readonly Scope[], parsed: Parsed, model: SemanticModel): Finding[] {
  return scopes.flatMap((scope) =>
    findOwn<Call>([scope.select.projection, scope.select.having], 'Function').flatMap((call): Finding[] => {
      const name = functionName(call);
      const distinct = call.args.List?.duplicate_treatment === 'Distinct';
      if (!isAggregate(call) || distinct || !/^(sum|total|avg|count)$/.test(name)) return [];
      const read = usesIn(argumentExprs(call), scope);
      const found =
        read.length > 0 ? repetitionOf(read, scope, model) : name === 'count' && miscount(call, scope, model);
      if (!found) return [];
      const counts =
        name === 'count' ||
        findOwn<{ result: object }[]>(call, 'conditions')
          .flat()
          .some(({ result }) => 'Value' in result);
      // Counting a customer's id in each customer's group is a way to count what is joined to it.
      if (counts && found.uses.every(({ source }) => isGroupedOn(source, scope, model))) return [];

      const origins = found.uses.flatMap((use) => originOf(use) ?? []);
      const table = origins[0]?.table.name ?? found.uses[0]?.source.alias ?? '';
      const meant = counts
        ? read.length > 0 && origins.some((origin) => isEvent(origin.table)) && !isEvent(found.repeater.source.table)
        : !origins.some(({ column }) => perUse.test(column.name) && !/total|amount|总/i.test(column.name)) &&
          (name !== 'avg' || origins.some((origin) => isEvent(origin.table)));
      const aggregate = writtenOf(call, parsed);
      const by = found.repeater.table;
      const remedy = counts
        ? `Count the distinct key of ${table}`
        : `Aggregate ${table} in a CTE of its own before joining`;
      const repair = `${aggregate} sees each row of ${table} once for every matching row of ${by}. ${remedy}, test ${by} with EXISTS, or aggregate a column of ${by} instead.`;
      return [{ kind: 'inflated', aggregate, table, by, certain: found.repeater.sure && meant, repair }];
    }),
  );
}

function repetitionOf(uses: readonly Use[], scope: Scope, model: SemanticModel): Repetition | undefined {
  const sources = [...new Set(uses.map(({ source }) => source))];
  const repeaters = repeatersOf(sources, scope, model);
  const repeater = repeaters.find(({ sure }) => sure) ?? repeaters[0];
  if (repeater) return { repeater, uses, scope };

  // The join may be inside a CTE that only passes its rows on.
  const inner = sources.length === 1 ? sources[0]?.inner : undefined;
  const deeper = inner && !isReshaped(inner) ? usesIn(uses.map(definitionOf), inner) : [];
  return inner && deeper.length > 0 ? repetitionOf(deeper, inner, model) : undefined;
}

/** `count(*)` counts the rows of the join, which is wrong if its name says otherwise or if they are pairs. */
function miscount(call: Call, scope: Scope, model: SemanticModel): Repetition | undefined {
  const label = selectedBy(scope).find(({ expr }) => expr.Function === call)?.name ?? '';
  const words = label.split(/[^a-z]+/).filter((word) => !/^(count|cnt|n|num|number|of|total|)$/.test(word));
  const each = scope.sources.map((source) => {
    const key = source.table?.columns[0]?.name.toLowerCase() ?? '';
    const named =
      pluralize.singular(words.join('_')) === pluralize.singular(source.table?.path[1].toLowerCase() ?? '-');
    return { named, uses: [{ source, name: key }], repeater: repeatersOf([source], scope, model)[0] };
  });
  const { repeater, uses } =
    each.find(({ named }) => named) ?? (each.every((one) => one.repeater?.sure) ? each[0] : undefined) ?? {};
  return repeater && uses && { repeater, uses, scope };
}

/** Something that happened at a time, like an order, as opposed to its lines or a look-up table. */
function isEvent(table: Table | undefined): boolean {
  return table?.columns.some(({ name, type }) => type.startsWith('date') && !/updat|modif|birth/i.test(name)) ?? false;
}
