import type { Grain } from '../text/periods/period.js';
import type { SqlEdit } from './edits.js';
import type { SqlGrammar } from './grammar.js';
import type { ResolvedSql } from './resolver/resolved-query.js';
import type { ValueType } from './result.js';

/** Builds SQL text for one engine. The driver does all I/O. */
export interface Dialect {
  /** As a model and a person know it: MySQL, PostgreSQL. */
  readonly name: string;
  readonly grammar: SqlGrammar;
  /** An identifier, always quoted. */
  quoteName(name: string): string;
  /** A string literal, under the session settings that the driver pins. */
  quoteText(text: string): string;
  /** The clause that ends a SELECT to keep only its first rows. */
  limitClause(rows: number): string;
  /** Whether an unquoted name is read in lower case and then matched exactly. */
  readonly lowercasesUnquotedNames: boolean;
  /** The default sort position of NULL. `lowest` also means that the engine has no NULLS LAST. */
  readonly nullsSort: 'lowest' | 'highest' | 'last';
  /**
   * Whether column types are not enforced, so that times are stored as text or numbers and decimals as floating point.
   */
  readonly hasDynamicTypes: boolean;
  /** Whether NULL in the first two parts of a UNION is taken for text. */
  readonly treatsUnionNullAsText: boolean;
  /** A division sign that neither truncates integers nor rounds early. */
  readonly divisionOperator: string;
  /** Whether a plain `/` between two integers drops the remainder. */
  readonly truncatesIntegerDivision: boolean;
  /** The native types that give wrong figures or errors as they are, each with the SQL that reads it correctly. */
  readonly exactNumbers: readonly TypeConversion[];
  /** Whether arithmetic on a date or a time uses its digits, with no error. */
  readonly readsTimesAsDigits: boolean;
  /** An exact, interpolated percentile as an aggregate. Left out, it is worked out with window functions. */
  percentile?(value: string, fraction: number): string;
  /** Whether GROUPING SETS and GROUPING take any expression. Otherwise each row is repeated for each set. */
  readonly hasGroupingSets?: boolean;
  /** Whether it pays to add up rows by their keys before a join, which the planner does not do by itself. */
  readonly aggregatesBeforeJoins?: boolean;
  /** Whether text is never converted to compare it with a number or a time, so that a literal needs the right type. */
  readonly comparesStrictly?: boolean;
  /**
   * Edits that make the engine read a statement as standard SQL, where no setting does. Throws a `Problem` for a form
   * that the engine would read in an unsafe way.
   */
  corrections?(resolved: ResolvedSql): SqlEdit[];
  readonly time: TimeSql;
  readonly text: TextSql;
}

interface TypeConversion {
  readonly type: RegExp;
  convert(column: string): string;
  /** The conversion cannot fail, and the engine uses the column's index through it. */
  readonly keepsIndex?: boolean;
}

export interface TextPattern {
  /** For each position, the characters that may stand there. */
  readonly characters: readonly (readonly string[])[];
  /** The pattern is all of the text but its surrounding space. Otherwise it may be anywhere in it. */
  readonly whole: boolean;
}

interface TextSql {
  /** The value as text that is compared character by character, whatever its type and collation. */
  exact(value: string): string;
  /** A condition on an `exact` text. */
  matches(text: string, pattern: TextPattern): string;
}

/**
 * Arguments and results are SQL. A "moment" is a timestamp without a time zone; a date is also accepted. An "instant"
 * is a timestamp with a time zone if `zones` is `named`, and otherwise a moment in UTC.
 */
interface TimeSql {
  /** The first day of the bucket that holds the moment. `weekStart` is 1 for Monday to 7 for Sunday. */
  startOf(moment: string, grain: Grain, weekStart: number): string;
  /** The moment's hour, as an integer from 0 to 23. */
  hour(moment: string): string;
  /** The moment's day of the week, as an integer from 1 for Monday to 7 for Sunday. It is safe to use as an operand. */
  weekday(moment: string): string;
  /** Adds days or months to a date. */
  add(day: string, count: number, unit: 'day' | 'month'): string;
  /** The number of days from one date to another. It is safe to use as an operand. */
  daysBetween(from: string, to: string): string;
  /** The day in a `yyyymmdd` number or text. */
  fromDigits(digits: string): string;
  /** The first day of the month in a `yyyymm` number or text. */
  fromMonthDigits(digits: string): string;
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
  /** The instant in `2026-03-01 08:00:00+08:00`, to compare with other instants. */
  instantAt(text: string): string;
  /** The moment that the zone's clocks show at an instant. Zones are string literals. */
  toLocal(instant: string, zone: string): string;
  /** The moment on the clocks of `to` when those of `from` show this one. */
  convert(moment: string, from: string, to: string): string;
}

/** The engine may have no time zone data, so Tabletalk computes the offsets. */
interface OffsetZones {
  readonly kind: 'offsets';
  addMinutes(moment: string, minutes: string): string;
  /** The instant in a zoned column, whatever the session's zone. */
  fromZoned(column: string): string;
  /** Converts seconds since 1970 to a value that can be compared with a zoned column. */
  zonedAt(seconds: number): string;
}

/** Text as a literal to compare with a value of this type. */
export function typedLiteral(text: string, type: ValueType | undefined, dialect: Dialect): string {
  const literal = dialect.quoteText(text);
  if (!dialect.comparesStrictly) return literal;
  if (type === 'number') return `DECIMAL ${literal}`;
  if (type !== 'date' && type !== 'datetime') return literal;
  return `${text.length > 10 ? 'TIMESTAMP' : 'DATE'} ${dialect.quoteText(text.replace('T', ' '))}`;
}

/** The `limitClause` of every engine that has LIMIT. */
export function standardLimitClause(rows: number): string {
  return `LIMIT ${rows}`;
}
