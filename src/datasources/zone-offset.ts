const formats = new Map<string, Intl.DateTimeFormat>();

/** As `+08:00`, with seconds only for the local mean times of long ago. */
export function zoneOffset(timeZone: string, epochMs: number): string {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  formats.set(timeZone, format);
  return /[+-][\d:]+$/.exec(format.format(epochMs))?.[0] ?? '+00:00';
}
