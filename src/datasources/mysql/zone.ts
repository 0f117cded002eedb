import { zoneOffset } from '../zone-offset.js';

const weekMs = 7 * 24 * 3_600_000;

/**
 * For a server with no zone tables: a query that gives 1 if the session's zone kept the clock of `timezone` in every
 * week of the last three years. Nothing for a zone without summer time, where an offset does as well.
 */
export function sameClockQuery(timezone: string, nowMs: number): string | undefined {
  const moments = Array.from({ length: 157 }, (_unused, weeks) => Math.floor(nowMs / 1000) * 1000 - weeks * weekMs);
  if (new Set(moments.map((moment) => zoneOffset(timezone, moment))).size === 1) return undefined;
  const checks = moments.map((moment) => `FROM_UNIXTIME(${moment / 1000}) = '${clockAt(moment, timezone)}'`);
  return `SELECT ${checks.join(' AND ')}`;
}

/** A TIMESTAMP that the server showed at a fixed `offset`, on the clock that `timezone` had at the time. */
export function inZone(text: string, offset: string, timezone: string): string {
  const moment = Date.parse(`${text.slice(0, 10)}T${text.slice(11, 19)}${offset}`);
  return Number.isNaN(moment) ? text : clockAt(moment, timezone) + text.slice(19);
}

function clockAt(epochMs: number, timezone: string): string {
  const aheadMs = -Date.parse(`1970-01-01T00:00:00${zoneOffset(timezone, epochMs).slice(0, 6)}`);
  return new Date(epochMs + aheadMs).toISOString().slice(0, 19).replace('T', ' ');
}
