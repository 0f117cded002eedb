import type { Grammar } from '../guard/grammar.js';
import type { Grain } from '../time/period.js';

/** How an engine spells things. Pure text; I/O is the driver's job. */
export interface Dialect {
  /** As a model and a person know it: MySQL, PostgreSQL. */
  readonly name: string;
  readonly grammar: Grammar;
  /** An identifier, always quoted. */
  quoteName(name: string): string;
  /** A string literal, under the session settings that the driver pins. */
  quoteText(text: string): string;
  /** Whether an unquoted name is read in lower case and then matched exactly. */
  readonly foldsNames: boolean;
  /** Where NULL sorts unless told; `lowest` also means that there is no NULLS LAST. */
  readonly nullsSort: 'lowest' | 'highest' | 'last';
  /** Whether a column's type is only advice, so that times are text or numbers and decimals are floating point. */
  readonly looseTypes: boolean;
  /** Whether NULL in the first two parts of a UNION is taken for text. */
  readonly typesNulls: boolean;
  /** A division sign that neither truncates integers nor rounds early. */
  readonly dividedBy: string;
  readonly time: TimeSpelling;
}

/**
 * Arguments and results are SQL. A moment is a timestamp with no zone, and a day will do wherever one is read.
 * An instant is a zoned timestamp where zones are `named`, and a moment in UTC elsewhere.
 */
export interface TimeSpelling {
  /** The first day of the bucket that holds the moment. `weekStart` is 1 for Monday to 7 for Sunday. */
  startOf(moment: string, grain: Grain, weekStart: number): string;
  /** A day, moved. */
  add(day: string, count: number, unit: 'day' | 'month'): string;
  /** The day in a `yyyymmdd` number or text. */
  fromDigits(digits: string): string;
  /** The moment in ISO text with no offset. */
  fromText(text: string): string;
  /** The instant in ISO text that ends in `Z` or an offset. */
  fromZonedText(text: string): string;
  /** The instant in a count of seconds or milliseconds since 1970. */
  fromEpoch(count: string, unit: 'second' | 'millisecond'): string;
  readonly zones: NamedZones | OffsetZones;
}

/** The engine knows IANA zones. */
interface NamedZones {
  readonly kind: 'named';
}

/** The engine knows no zones, or only if someone loaded them, so offsets are worked out for it. */
interface OffsetZones {
  readonly kind: 'offsets';
  addMinutes(moment: string, minutes: string): string;
  /** The instant in a zoned column, whatever the session's zone. */
  fromZoned(column: string): string;
  /** What a zoned column is compared with, for seconds since 1970. */
  zonedAt(seconds: number): string;
}
