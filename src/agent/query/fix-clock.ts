import { Temporal } from 'temporal-polyfill';
import type { Dialect } from '../../sql/dialect.js';
import { isToken, type SqlToken, tokenizeSql } from '../../sql/parser/tokens.js';

/** The functions that read the engine's clock. Only the standard's own can be written without brackets. */
const clockFunctions: Readonly<Record<string, 'day' | 'instant' | 'moment'>> = {
  current_date: 'day',
  curdate: 'day',
  today: 'day',
  current_timestamp: 'instant',
  now: 'instant',
  sysdate: 'instant',
  localtimestamp: 'moment',
};

export const clockWordPattern = new RegExp(`\\b(${Object.keys(clockFunctions).join('|')})\\b`, 'i');

/** Puts the turn's own moment wherever SQL reads the clock, so that it agrees with the periods that code works out. */
export function fixClock(sql: string, asOf: number, dialect: Dialect, timezone: string): string {
  if (!clockWordPattern.test(sql)) return sql;
  const { time, quoteText, hasDynamicTypes } = dialect;
  // SQLite's clock is in UTC, and the others' is in the session's zone.
  const now = Temporal.Instant.fromEpochMilliseconds(Math.floor(asOf)).toZonedDateTimeISO(
    hasDynamicTypes ? 'UTC' : timezone,
  );
  const clock = now.toPlainDateTime().toString({ smallestUnit: 'second' }).replace('T', ' ');
  const moment = hasDynamicTypes ? quoteText(clock) : time.fromText(quoteText(clock));
  const values = {
    day: hasDynamicTypes ? quoteText(clock.slice(0, 10)) : time.startOf(moment, 'day', 1),
    moment,
    instant: time.zones.kind === 'named' ? time.fromZonedText(quoteText(clock + now.offset)) : moment,
  };
  const tokens = tokenizeSql(sql, dialect.grammar);
  return tokens.reduceRight((text, token, at) => {
    const found = findClockReading(tokens, at, hasDynamicTypes);
    return found ? `${text.slice(0, token.from)}(${values[found.gives]})${text.slice(found.to)}` : text;
  }, sql);
}

function findClockReading(
  tokens: readonly SqlToken[],
  at: number,
  readsNowAsText: boolean,
): { gives: (typeof clockFunctions)[string]; to: number } | undefined {
  const [before, token, open, close] = [tokens[at - 1], tokens[at] as SqlToken, tokens[at + 1], tokens[at + 2]];
  const name = token.value.toLowerCase();
  if (token.kind === 'string') {
    const call = tokens[isToken(before, ',') ? at - 4 : at - 2];
    const isTimeArgument = isToken(before, '(', ',') && /date|time|julianday|unixepoch/i.test(call?.text ?? '');
    return readsNowAsText && name === 'now' && isTimeArgument ? { gives: 'moment', to: token.to } : undefined;
  }
  const gives = token.kind === 'word' && Object.hasOwn(clockFunctions, name) ? clockFunctions[name] : undefined;
  if (!gives || isToken(before, '.', 'as')) return undefined;
  if (isToken(open, '(')) return close && isToken(close, ')') ? { gives, to: close.to } : undefined;
  return /^(current_|local)/.test(name) ? { gives, to: token.to } : undefined;
}
