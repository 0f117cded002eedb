import { addUnits } from '../arithmetic.js';
import { daysBetween } from '../days.js';
import type { Calendar, Period } from '../period.js';
import { sizes } from './parts.js';
import type { Phrase } from './phrases.js';
import { cycleSize, ordered, type Point } from './point.js';
import { numberIn, numberLike, readPhrase, sidesOf } from './read-phrase.js';

interface Item {
  readonly phrase: Phrase;
  readonly text: string;
  /** Of a range, the side that says more. */
  readonly point: Point;
  /** The part that its bare number stands for. */
  readonly borrowed: Point;
}

/** Reads phrases that are listed together, which share what only one of them says: "March and April 2025". */
export function readList(phrases: readonly Phrase[], text: string, calendar: Calendar): (Period | undefined)[] {
  const said = phrases.map((phrase) => {
    const sides = sidesOf(phrase, calendar);
    const fuller = sides && sides.right.length > 0 && cycleSize(sides.right) > cycleSize(sides.left);
    const number = phrase.link.length === 0 ? numberIn(phrase.left) : undefined;
    return { phrase, number, point: (fuller ? sides.right : sides?.left) ?? [] };
  });
  const items = said.map(({ phrase, number, point }, at): Item => {
    const model = [...said.slice(at + 1), ...said.slice(0, at).reverse()].find((other) => other.number === undefined);
    // A full-width comma ends a clause, so the number before it belongs to something else.
    const borrowed =
      number === undefined ? [] : [numberLike(text[phrase.to] === '，' ? [] : (model?.point ?? []), number)];
    return { phrase, text: text.slice(phrase.from, phrase.to), point: [...point, ...borrowed], borrowed };
  });
  return items.map((item, at) => readItem(item, items.slice(0, at).reverse(), items.slice(at + 1), calendar));
}

export function isBareNumber({ left, link }: Phrase): boolean {
  return link.length === 0 && left.length === 1 && left[0]?.kind === 'number';
}

function readItem(item: Item, before: readonly Item[], after: readonly Item[], calendar: Calendar): Period | undefined {
  const own = [...item.borrowed, ...sharedInside(item, before, after)];
  const cycle = cycleSize(item.point);
  const unsaid = (other: Item): Point => ordered(other.point).filter(({ size }) => size >= cycle);
  // Chinese names the year first, so it holds for what follows; English names it last.
  const donor = [...before, ...after.filter(({ text }) => !/[年月周]/.test(text))].find(
    (other) => unsaid(other).length > 0,
  );
  const plain = readPhrase(item.phrase, calendar, own);
  if (donor === undefined || unsaid(donor).length === donor.point.length) return plain;
  const carried = readPhrase(item.phrase, calendar, [...own, ...unsaid(donor)]);
  const other = readPhrase(donor.phrase, calendar, donor.borrowed);
  if (!carried?.start || !other?.start) return undefined;
  // "March vs March last year" cannot mean the same month twice.
  if (carried.start === other.start && carried.end === other.end) return plain;
  const [first, second] = before.includes(donor) ? [other.start, carried.start] : [carried.start, other.start];
  return wrapsRound(first, second, cycle) ? undefined : carried;
}

/** Years listed side by side share what is said on their far side: "Q1 2025 vs 2024", 去年和今年的3月. */
function sharedInside(item: Item, before: readonly Item[], after: readonly Item[]): Point {
  const isYear = ({ point, phrase, text }: Item): boolean =>
    point.length === 1 && point[0]?.size === sizes.year && phrase.link.length === 0 && !text.includes('全年');
  if (!isYear(item)) return [];
  const [previous, next] = [before.find((other) => !isYear(other)), after.find((other) => !isYear(other))];
  const trailing = /^\d{4}$/.test(item.text) && /\d{4}$/.test(previous?.text ?? '');
  const donor = trailing ? previous : /^(?:\d{4}|.{1,4}年)/.test(next?.text ?? '') ? next : undefined;
  if (!donor?.point.some(({ size }) => size === sizes.year)) return [];
  // A range cannot be shared, and a part that fits nothing leaves the year unresolved.
  return donor.phrase.link.length > 0 ? [{ size: 0 }] : donor.point.filter(({ size }) => size < sizes.year);
}

/** In "December and January 2026" the year may or may not be December's too. */
function wrapsRound(first: string, second: string, cycle: number): boolean {
  return cycle === sizes.year ? addUnits(second, 'quarter', 3) <= first : daysBetween(second, first) > 20;
}
