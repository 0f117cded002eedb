import { addUnits } from '../arithmetic.js';
import { daysBetween } from '../days.js';
import type { Calendar, Period } from '../period.js';
import { sizes } from './parts.js';
import type { Phrase } from './phrases.js';
import { cycleSize, ordered, type Point } from './point.js';
import { numberLike, readPhrase, sidesOf } from './read-phrase.js';

interface Item {
  readonly phrase: Phrase;
  readonly point: Point;
}

/** Reads phrases that are listed together, which share what only one of them says: "March and April 2025". */
export function readList(phrases: readonly Phrase[], text: string, calendar: Calendar): (Period | undefined)[] {
  const items = phrases.map((phrase): Item => {
    const sides = sidesOf(phrase, calendar);
    const fuller = sides && sides.right.length > 0 && cycleSize(sides.right) > cycleSize(sides.left);
    return { phrase, point: (fuller ? sides.right : sides?.left) ?? [] };
  });
  return items.map((item, at) => {
    const before = items.slice(0, at).reverse();
    const after = items.slice(at + 1);
    const value = item.phrase.link.length === 0 ? item.phrase.left[0]?.value : undefined;
    const model = [...after, ...before].find(({ point }) => point.length > 0);
    const own = value === undefined || model === undefined ? [] : [numberLike(model.point, value)];
    const point = [...item.point, ...own];
    const plain = readPhrase(item.phrase, calendar, own);
    // Chinese names the year first, so it holds for what follows; English names it last.
    const yearComesLast = after.some(({ phrase }) => !/[年月周]/.test(text.slice(phrase.from, phrase.to)));
    const unsaid = (other: Item): Point => ordered(other.point).filter(({ size }) => size >= cycleSize(point));
    const donor = [...before, ...(yearComesLast ? after : [])].find((other) => unsaid(other).length > 0);
    if (donor === undefined || unsaid(donor).length === donor.point.length) return plain;
    const carried = readPhrase(item.phrase, calendar, [...own, ...unsaid(donor)]);
    const other = readPhrase(donor.phrase, calendar);
    if (!carried?.start || !other?.start) return undefined;
    // "March vs March last year" cannot mean the same month twice.
    if (carried.start === other.start && carried.end === other.end) return plain;
    const [first, second] = before.includes(donor) ? [other.start, carried.start] : [carried.start, other.start];
    return wrapsRound(first, second, cycleSize(point)) ? undefined : carried;
  });
}

/** In "December and January 2026" the year may or may not be December's too. */
function wrapsRound(first: string, second: string, cycle: number): boolean {
  return cycle === sizes.year ? addUnits(second, 'quarter', 3) <= first : daysBetween(second, first) > 20;
}
