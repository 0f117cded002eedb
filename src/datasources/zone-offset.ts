const formats = new Map<string, Intl.DateTimeFormat>();

/** Returns the offset as `+08:00`. Only historical local mean times include seconds. */
export function zoneOffset(timeZone: string, epochMs: number): string {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  formats.set(timeZone, format);
  return /[+-][\d:]+$/.exec(format.format(epochMs))?.[0] ?? '+00:00';
}
