import type { QueryRun } from '../../src/agent/outcome.js';
import { withScope } from '../../src/semantic/queries/semantic-query.js';
import type { Language } from '../../src/text/language.js';
import { lastDayOfPeriod } from '../../src/text/periods/arithmetic.js';
import type { Period } from '../../src/text/periods/period.js';
import type { CardField } from '../card.js';
import { answerWords } from '../wording/answer.js';
import { periodText } from '../wording/queries/period.js';
import { filterTexts } from '../wording/queries/query.js';
import { semanticQueryText } from '../wording/queries/semantic-query.js';

/** The question as it was understood. It always includes the period. */
export function queryRunTitle({ query, description, title, periods }: QueryRun, language: Language): string {
  if (query.kind !== 'sql')
    return semanticQueryText(withScope(query, { period: periods[0] }), description ?? {}, language);
  const periodTexts = periods.map((period) => periodText(period, language)).filter((text) => !title.includes(text));
  return [title.trim(), ...periodTexts].join(' · ');
}

/** The period, filters and tables of a query. */
export function queryScopeFields({ query, description, periods, tables }: QueryRun, language: Language): CardField[] {
  const words = answerWords[language];
  const filters = query.kind !== 'sql' ? filterTexts(query.query, description ?? {}, language) : [];
  const period = words.list(periods.map(dateRangeText)) || (query.kind !== 'sql' ? words.allTime : '');
  return [
    { label: words.period, text: period },
    { label: words.filters, text: filters.join(' · ') },
    { label: words.tables, text: words.list(tables) },
  ].filter(({ text }) => text);
}

/** Both dates are inclusive. */
export function dateRangeText(period: Period): string {
  return `${period.start ?? '…'} – ${lastDayOfPeriod(period) ?? '…'}`;
}
