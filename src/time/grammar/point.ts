import { addUnits, bucketOf, type Span } from '../arithmetic.js';
import { fieldsOf } from '../days.js';
import type { Calendar } from '../period.js';
import { type Part, sizes, spanOf } from './parts.js';

/** The parts that together name one period, such as a side of a range. */
export type Point = readonly Part[];

/** 29 February may be eight years away, and Friday the 13th fourteen months. */
const farthest = 14;

/** The latest that has begun by `day`, unless the point says itself which one it is. */
export function latest(point: Point, day: string, calendar: Calendar, firstMonth?: number): Span | undefined {
  return search(point, day, -1, calendar, firstMonth);
}

/** The first that begins on or after `day`, unless the point says itself which one it is. */
export function earliest(point: Point, day: string, calendar: Calendar, firstMonth?: number): Span | undefined {
  return search(point, day, 1, calendar, firstMonth);
}

/** The size of what a point leaves unsaid: a year for "5 March". Infinite when it leaves nothing. */
export function cycleSize(point: Point): number {
  const [outer] = ordered(point);
  return outer?.alone === undefined && outer?.cycle?.unit ? sizes[outer.cycle.unit] : Number.POSITIVE_INFINITY;
}

/** Largest first. Beside a date, a weekday and its week only confirm it, and are left out. */
export function ordered(point: Point): Part[] {
  const confirmed = point.some(({ role }) => role === 'date') && point.some(({ role }) => role === 'weekday');
  const naming = confirmed ? point.filter(({ role, size }) => role !== 'weekday' && size !== sizes.week) : point;
  return naming.toSorted((a, b) => b.size - a.size);
}

function search(point: Point, day: string, way: 1 | -1, calendar: Calendar, firstMonth?: number): Span | undefined {
  const parts = ordered(point);
  const [outer, ...inner] = parts;
  if (outer === undefined || inner.some((part, at) => part.size === parts[at]?.size)) return undefined;
  const confirm = (span: Span | undefined): Span | undefined =>
    span && point.every((part) => agrees(part, span, calendar)) ? span : undefined;
  if (outer.alone) return confirm(narrow(outer.alone, inner));
  const unit = outer.cycle?.unit;
  if (outer.cycle === undefined || unit === undefined) return undefined;
  const { start } = bucketOf(day, unit, calendar, firstMonth ?? fieldsOf(outer.cycle.start).month);
  // One step the other way first: week 1 can begin in December.
  for (let step = -1; step <= farthest; step++) {
    const span = narrow(spanOf(addUnits(start, unit, step * way), unit), parts);
    // A weekday that bears out this month's date shows that it is meant, even if it is still to come.
    if (step === 0 && unit === 'month' && parts.length < point.length && confirm(span)) return span;
    if (span === undefined || (way === 1 ? span.start < day : span.start > day)) continue;
    if (confirm(span) || unit !== 'month') return confirm(span);
  }
  return undefined;
}

function narrow(outer: Span, parts: Point): Span | undefined {
  let span: Span | undefined = outer;
  for (const part of parts) span = span && isOneUnit(span) ? part.within?.(span) : undefined;
  return span;
}

/** "March" can be found in a year, but not in "the last three years". */
function isOneUnit({ start, end, unit }: Span): boolean {
  return unit !== undefined && addUnits(start, unit, 1) === end && (sizes[unit] < sizes.month || start.endsWith('-01'));
}

function agrees(part: Part, span: Span, calendar: Calendar): boolean {
  return part.role !== 'weekday' || part.within?.(bucketOf(span.start, 'week', calendar))?.start === span.start;
}
