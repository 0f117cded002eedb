const formats = new Map<string, Intl.DateTimeFormat>();

/** Returns the offset as `+08:00`. Only historical local mean times include seconds. */
export function zoneOffset(timeZone: string, epochMs: number): string {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  formats.set(timeZone, format);
  return /[+-][\d:]+$/.exec(format.format(epochMs))?.[0] ?? '+00:00';
}

/** How far the zone's clocks are ahead of UTC. */
export function zoneOffsetMs(timeZone: string, epochMs: number): number {
  const offset = zoneOffset(timeZone, epochMs);
  const [hours = 0, minutes = 0, seconds = 0] = offset.slice(1).split(':').map(Number);
  return (hours * 3600 + minutes * 60 + seconds) * (offset.startsWith('-') ? -1000 : 1000);
}
