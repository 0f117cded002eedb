import type { Work } from '../src/agent/outcome.js';
import type { Language } from '../src/language.js';
import { lastDay } from '../src/time/arithmetic.js';
import type { Period } from '../src/time/period.js';
import type { Field } from './card.js';
import { answerWords } from './wording/answer.js';
import { periodText } from './wording/period.js';
import { filtersText, queryText } from './wording/query.js';

/** The question as understood. The period is always in it. */
export function titleOf({ query, description, title, periods }: Work, language: Language): string {
  if (query.kind === 'metric') return queryText({ ...query.query, period: periods[0] }, description ?? {}, language);
  const named = periods.map((period) => periodText(period, language)).filter((text) => !title.includes(text));
  return [title.trim(), ...named].join(' · ');
}

/** What a query keeps to: its period, its filters and its tables. */
export function boundsOf({ query, description, periods, tables }: Work, language: Language): Field[] {
  const words = answerWords[language];
  const filters = query.kind === 'metric' ? filtersText(query.query, description ?? {}, language) : [];
  const period = words.list(periods.map(datesOf)) || (query.kind === 'metric' ? words.allTime : '');
  return [
    { label: words.period, text: period },
    { label: words.filters, text: filters.join(' · ') },
    { label: words.tables, text: words.list(tables) },
  ].filter(({ text }) => text);
}

/** Both days are inside it. */
export function datesOf(period: Period): string {
  return `${period.start ?? '…'} – ${lastDay(period) ?? '…'}`;
}
