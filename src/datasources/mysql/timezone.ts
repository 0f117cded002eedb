import { zoneOffsetMs } from '../zone-offset.js';

const weekMs = 7 * 24 * 3_600_000;

/**
 * For a server without time zone tables: a query that returns 1 if the session's zone matched `timezone` in every week
 * of the last three years. Undefined for a zone without daylight saving time, where a fixed offset is enough.
 */
export function timezoneMatchQuery(timezone: string, nowMs: number): string | undefined {
  const moments = Array.from({ length: 157 }, (_unused, weeks) => Math.floor(nowMs / 1000) * 1000 - weeks * weekMs);
  if (new Set(moments.map((moment) => zoneOffsetMs(timezone, moment))).size === 1) return undefined;
  const checks = moments.map((moment) => `FROM_UNIXTIME(${moment / 1000}) = '${formatLocalTime(moment, timezone)}'`);
  return `SELECT ${checks.join(' AND ')}`;
}

/** Converts a TIMESTAMP that the server returned at a fixed `offset` to local time in `timezone`. */
export function convertOffsetToZone(text: string, offset: string, timezone: string): string {
  const moment = Date.parse(`${text.slice(0, 10)}T${text.slice(11, 19)}${offset}`);
  return Number.isNaN(moment) ? text : formatLocalTime(moment, timezone) + text.slice(19);
}

function formatLocalTime(epochMs: number, timezone: string): string {
  return new Date(epochMs + zoneOffsetMs(timezone, epochMs)).toISOString().slice(0, 19).replace('T', ' ');
}
