import type { ResultColumn } from '../../results/result.js';
import type { Metric } from '../model.js';
import { type Group, isMetric, type Plan } from '../plan.js';
import type { Sides } from '../sides.js';
import { comparison } from './conditions.js';
import { labelsFor } from './labels.js';
import { isZeroWhenEmpty, nonNumericColumn, unbracketed } from './measure.js';
import { rankingOf, type Sortable, sectionsOf, writeOrder } from './order.js';
import { askedValue, type Output, outputsOf, type Parts } from './outputs.js';
import { isName } from './pass.js';
import type { Writing } from './scope.js';
import { aliased, type Select, writeSelect, writeStatement } from './select.js';
import { hidesColumn, nameTotals, totalsOf } from './totals.js';

type Spell = (thing: Metric | Group) => string;

interface Statement {
  readonly sql: string;
  readonly columns: ResultColumn[];
  /** Where the values of each metric that is shown stand among the columns. */
  readonly places: ReadonlyMap<string, number>;
}

/**
 * One plain SELECT where that will do; otherwise a named query for each stage that the question needs.
 * With `placed`, a ranking within groups gives each row's place as a last column.
 */
export function statementFor(plan: Plan, sides: Sides, writing: Writing, placed: boolean = false): Statement {
  const { query, groups, per } = plan;
  const labels = labelsFor(plan, writing);
  const allSides = [sides.current, sides.previous, sides.whole].filter((side) => side !== undefined);
  const raw = totalsOf(plan, allSides, labels, writing);
  const isPlain =
    raw.named.length === 0 &&
    !(query.share || query.running || per.length > 0) &&
    !(writing.dialect.nullsSort === 'lowest' && groups.some((group) => hidesColumn(raw, group, labels, writing)));
  const totals = isPlain ? raw : nameTotals(raw, plan, allSides, labels, writing);
  const parts = { plan, sides, totals, labels, writing };
  const outputs = outputsOf(parts);
  const [select, ...named] = isPlain ? [plainSelect(outputs, parts)] : stagedSelect(outputs, parts, placed);
  return {
    sql: writeStatement(writeSelect(select), [...totals.named, ...named]),
    columns: outputs.map(({ column }) => column),
    places: new Map(
      plan.shown.map((metric) => [metric.name, outputs.findIndex(({ label }) => label === labels.of(metric))]),
    ),
  };
}

function plainSelect(outputs: readonly Output[], parts: Parts): Select {
  const { plan, totals, labels } = parts;
  const spell: Spell = (thing) =>
    isMetric(thing) || isName(totals.key(thing)) ? askedValue(thing, parts) : labels.of(thing);
  return {
    ...totals.select,
    columns: outputs.map(({ sql, label }) => aliased(sql, label)),
    having: valueConditions(spell, parts),
    orderBy: finalOrder(spell, parts),
    limit: plan.query.limit,
  };
}

/** Shares and running totals are worked out before any row is dropped, and ranks after. */
function stagedSelect(
  outputs: readonly Output[],
  parts: Parts,
  placed: boolean,
): [Select, ...(readonly [string, string])[]] {
  const { plan, totals, labels, writing } = parts;
  const { query, per } = plan;
  const named: (readonly [string, string])[] = [];
  let select: Select = { ...totals.select, columns: outputs.map(({ sql, label }) => aliased(sql, label)) };
  let spell: Spell = (thing) => askedValue(thing, parts);
  const nameAs = (wanted: string, extra: readonly string[]): void => {
    const name = labels.query(wanted);
    named.push([name, writeSelect({ ...select, columns: [...select.columns, ...extra] })]);
    select = { from: [name], columns: outputs.map(({ label }) => label) };
    spell = (thing) => labels.of(thing);
  };

  if ((query.share || query.running) && plan.valueFilters.length > 0) {
    const unshown = plan.needed.filter((metric) => !plan.shown.includes(metric));
    nameAs(
      'measured',
      unshown.map((metric) => aliased(unbracketed(spell(metric)), labels.of(metric))),
    );
  }
  select = { ...select, where: valueConditions(spell, parts) };
  if (per.length === 0) return [{ ...select, orderBy: finalOrder(spell, parts), limit: query.limit }, ...named];

  const sortable = (by: Metric | Group): Sortable => ({
    name: spell(by),
    nullable: mayBeNull(by, writing) ? spell(by) : undefined,
  });
  const place = labels.column('place');
  const ranking = writeOrder(rankingOf(plan), sortable, writing.dialect).join(', ');
  nameAs('ranked', [`ROW_NUMBER() OVER (PARTITION BY ${per.map(spell).join(', ')} ORDER BY ${ranking}) AS ${place}`]);
  const orderBy = [...writeOrder(sectionsOf(plan), sortable, writing.dialect), place];
  const columns = placed ? [...select.columns, place] : select.columns;
  return [{ ...select, columns, where: [`${place} <= ${query.limit}`], orderBy }, ...named];
}

function valueConditions(spell: Spell, { plan, writing }: Parts): string[] {
  return plan.valueFilters.map(({ on, filter }) =>
    comparison(spell(on), nonNumericColumn(on, writing)?.type ?? 'number', filter, writing),
  );
}

function finalOrder(spell: Spell, { plan, labels, writing }: Parts): string[] {
  const sortable = (by: Metric | Group): Sortable => ({
    name: isMetric(by) && !plan.shown.includes(by) ? spell(by) : labels.of(by),
    nullable: mayBeNull(by, writing) ? spell(by) : undefined,
  });
  return writeOrder(rankingOf(plan), sortable, writing.dialect);
}

function mayBeNull(thing: Metric | Group, writing: Writing): boolean {
  return !(isMetric(thing) && thing.kind === 'table' && isZeroWhenEmpty(thing, writing));
}
