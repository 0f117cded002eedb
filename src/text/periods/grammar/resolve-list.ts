import { addUnits } from '../arithmetic.js';
import { daysBetween } from '../days.js';
import type { Calendar, Period } from '../period.js';
import { type PeriodExpression, repeatCycleRank, sortPeriodParts } from './expression.js';
import { unitRanks } from './parts.js';
import type { PeriodPhrase } from './phrases.js';
import { findBareNumber, numberAsPartOf, resolvePeriodPhrase, resolveRangeSides } from './resolve-phrase.js';

interface PeriodListItem {
  readonly phrase: PeriodPhrase;
  readonly text: string;
  /** For a range, the more specific side. */
  readonly expression: PeriodExpression;
  /** The part that its bare number stands for. */
  readonly borrowed: PeriodExpression;
}

/** Reads phrases that are listed together, which share what only one of them says: "March and April 2025". */
export function resolvePeriodList(
  phrases: readonly PeriodPhrase[],
  text: string,
  calendar: Calendar,
): (Period | undefined)[] {
  const parsed = phrases.map((phrase) => {
    const sides = resolveRangeSides(phrase, calendar);
    const fuller = sides && sides.right.length > 0 && repeatCycleRank(sides.right) > repeatCycleRank(sides.left);
    const number = phrase.link.length === 0 ? findBareNumber(phrase.left) : undefined;
    return { phrase, number, point: (fuller ? sides.right : sides?.left) ?? [] };
  });
  const items = parsed.map(({ phrase, number, point }, at): PeriodListItem => {
    const neighbour = [...parsed.slice(at + 1), ...parsed.slice(0, at).reverse()].find(
      (other) => other.number === undefined,
    );
    // A full-width comma ends a clause, so the number before it belongs to something else.
    const borrowed =
      number === undefined ? [] : [numberAsPartOf(text[phrase.to] === '，' ? [] : (neighbour?.point ?? []), number)];
    return { phrase, text: text.slice(phrase.from, phrase.to), expression: [...point, ...borrowed], borrowed };
  });
  return items.map((item, at) => resolveItem(item, items.slice(0, at).reverse(), items.slice(at + 1), calendar));
}

export function isBareNumber({ left, link }: PeriodPhrase): boolean {
  return link.length === 0 && left.length === 1 && left[0]?.kind === 'number';
}

function resolveItem(
  item: PeriodListItem,
  before: readonly PeriodListItem[],
  after: readonly PeriodListItem[],
  calendar: Calendar,
): Period | undefined {
  const own = [...item.borrowed, ...partsSharedByYears(item, before, after)];
  const cycle = repeatCycleRank(item.expression);
  const missingParts = (other: PeriodListItem): PeriodExpression =>
    sortPeriodParts(other.expression).filter(({ size }) => size >= cycle);
  // Chinese names the year first, so it holds for what follows; English names it last.
  const sourceItem = [...before, ...after.filter(({ text }) => !/[年月周]/.test(text))].find(
    (other) => missingParts(other).length > 0,
  );
  const plain = resolvePeriodPhrase(item.phrase, calendar, own);
  if (sourceItem === undefined || missingParts(sourceItem).length === sourceItem.expression.length) return plain;
  const carried = resolvePeriodPhrase(item.phrase, calendar, [...own, ...missingParts(sourceItem)]);
  const other = resolvePeriodPhrase(sourceItem.phrase, calendar, sourceItem.borrowed);
  if (!carried?.start || !other?.start) return undefined;
  // "March vs March last year" cannot mean the same month twice.
  if (carried.start === other.start && carried.end === other.end) return plain;
  const [first, second] = before.includes(sourceItem) ? [other.start, carried.start] : [carried.start, other.start];
  return mayCrossBoundary(first, second, cycle) ? undefined : carried;
}

/** Adjacent years share the month or quarter written next to one of them: "Q1 2025 vs 2024", 去年和今年的3月. */
function partsSharedByYears(
  item: PeriodListItem,
  before: readonly PeriodListItem[],
  after: readonly PeriodListItem[],
): PeriodExpression {
  const isYear = ({ expression, phrase, text }: PeriodListItem): boolean =>
    expression.length === 1 &&
    expression[0]?.size === unitRanks.year &&
    phrase.link.length === 0 &&
    !text.includes('全年');
  if (!isYear(item)) return [];
  const [previous, next] = [before.find((other) => !isYear(other)), after.find((other) => !isYear(other))];
  const trailing = /^\d{4}$/.test(item.text) && /\d{4}$/.test(previous?.text ?? '');
  const sourceItem = trailing ? previous : /^(?:\d{4}|.{1,4}年)/.test(next?.text ?? '') ? next : undefined;
  if (!sourceItem?.expression.some(({ size }) => size === unitRanks.year)) return [];
  // A range cannot be shared, and a part that fits nothing leaves the year unresolved.
  return sourceItem.phrase.link.length > 0
    ? [{ size: 0 }]
    : sourceItem.expression.filter(({ size }) => size < unitRanks.year);
}

/** In "December and January 2026" the year may or may not be December's too. */
function mayCrossBoundary(first: string, second: string, cycle: number): boolean {
  return cycle === unitRanks.year ? addUnits(second, 'quarter', 3) <= first : daysBetween(second, first) > 20;
}
