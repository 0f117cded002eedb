import { expect, it } from 'vitest';
import { noteText } from '../../../cards/wording/notes.js';

it.each([
  [{ start: '2026-01-01', end: '2026-11-19', unit: 'year' }, 'Today is counted so far'],
  [{ start: null, end: '2026-11-19' }, 'Today is counted so far'],
  [{ start: '2026-11-16', end: '2026-11-19', unit: 'week' }, 'Today is counted so far'],
  [{ start: '2026-11-16', end: '2026-11-23', unit: 'week' }, 'Nov 16 – Nov 22, 2026 is not over yet'],
  [{ start: '2026-11-01', end: '2026-12-01', unit: 'month' }, 'November 2026 is not over yet'],
] as const)('words the unfinished %j', (period, text) => {
  expect(noteText({ kind: 'unfinished', period }, 'en')).toBe(text);
});
