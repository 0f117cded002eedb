import type { ChartKind } from '../../charts/chart-kind.js';
import type { Calendar } from '../../time/period.js';
import type { MetricQuery } from '../metric-query.js';
import type { SemanticModel } from '../model.js';
import { hasTime } from '../reach.js';
import { blankQuery, edit } from './edit.js';
import { rivalFilters } from './edit-filters.js';
import { type Request, requestOf, says } from './request.js';
import { flawIn } from './sound.js';
import { eitherYear } from './timing.js';
import { allOf, type Token } from './token.js';
import { insist, Unsure } from './unsure.js';
import { is, isSubject } from './word-order.js';

/** A query that the question could mean. */
export interface Candidate {
  readonly query: MetricQuery;
  readonly followUp: boolean;
  readonly chart?: ChartKind;
  readonly tokens: readonly Token[];
}

interface Setting {
  readonly question: string;
  readonly unresolved: readonly { readonly from: number; readonly to: number }[];
  readonly model: SemanticModel;
  readonly calendar: Calendar;
  readonly previous?: MetricQuery;
  readonly afterOther?: boolean;
  readonly fragment?: boolean;
}

/** The queries that the readings make, and why the first that made none did not. */
export function interpret(readings: readonly Token[][], setting: Setting): { candidates: Candidate[]; reason: string } {
  const candidates: Candidate[] = [];
  let reason: string | undefined;
  for (const tokens of readings) {
    try {
      candidates.push(...candidatesOf(tokens, setting));
    } catch (error) {
      if (!(error instanceof Unsure)) throw error;
      reason ??= error.message;
    }
  }
  const defined = readings.some((tokens) => allOf(tokens, 'term').length > 0 && !isAlsoNamed(tokens, readings));
  if (defined) return { candidates: [], reason: 'It uses a term that only a model can apply.' };
  return { candidates: inContext(candidates, setting.previous), reason: reason ?? 'Some of its words are unknown.' };
}

function candidatesOf(tokens: readonly Token[], setting: Setting): Candidate[] {
  const { question, unresolved, model, calendar, previous } = setting;
  const request = requestOf(tokens, question, model);
  for (const group of request.clauses.filter(isSubject)) {
    const halfRead = unresolved.some(({ from, to }) => from < group.to && group.from < to);
    insist(!halfRead || (request.ranking && group.kind === 'group'), 'It has a period that is not understood.');
  }
  const lone = !setting.fragment && namesOnlyMetrics(request);
  insist(!setting.afterOther || !(request.tie || lone), 'It follows an answer that only a model can edit.');
  const candidate = (base: MetricQuery, asked: Request = request): Candidate => ({
    query: edit(asked, base, model, calendar),
    followUp: base !== blankQuery,
    chart: request.chart,
    tokens,
  });
  if (!previous) return [candidate(blankQuery)];
  if (lone && !request.tie && hasScope(previous) && !previous.metrics.includes(request.metrics[0]?.name ?? '')) {
    // "Profit?" is last month's too, but "how many customers do we have" may stand alone.
    insist(!/\b(we|our|there)\b|[我咱]们|有/i.test(question), 'It may be a follow-up or a new question.');
    // A metric that can take none of the last question's scope is a new question.
    const { period, grain, filters, by } = previous;
    const metrics = request.metrics.map(({ name }) => name);
    const fits = [{ period }, { grain }, { filters }, { by }].some(
      (part) => Object.values(part)[0] && !flawIn({ metrics, ...part }, model),
    );
    if (!fits || (period && !request.metrics.some((metric) => hasTime(model, metric)))) return [candidate(blankQuery)];
  } else if (!isFollowUp(request, previous)) return [candidate(blankQuery)];

  const years = eitherYear(request.clauses, previous.period, calendar);
  if (years.length > 0 && request.metrics.length + request.filters.length === 0)
    return years.map((period) => {
      const clauses = request.clauses.map((clause) => (clause.kind === 'period' ? { ...clause, period } : clause));
      return candidate({ ...previous, period }, { ...request, clauses });
    });

  const edited = candidate(previous);
  // "And revenue by city?" is whole as it stands, and may or may not mean to keep the filters.
  if (request.metrics.length > 0 && (request.groups.length > 0 || namesPeriod(request))) {
    const fresh = candidate(blankQuery);
    insist(JSON.stringify(fresh.query) === JSON.stringify(edited.query), 'It may be a follow-up or a new question.');
  }
  const rivals = rivalFilters(request, previous, model);
  if (rivals.length === 0) return [edited];
  return [edited, candidate({ ...previous, filters: previous.filters?.filter((filter) => !rivals.includes(filter)) })];
}

const namesOnlyMetrics = ({ metrics, clauses, ever }: Request): boolean =>
  metrics.length > 0 && !ever && clauses.every((clause) => is(clause, 'measure', 'comma', 'and', 'howmuch', 'howmany'));

const hasScope = ({ period, filters, by, grain }: MetricQuery): boolean => Boolean(period ?? filters ?? by ?? grain);

const namesPeriod = ({ clauses }: Request): boolean => allOf(clauses, 'period').some(({ relative }) => !relative);

function isFollowUp(request: Request, previous: MetricQuery): boolean {
  const { metrics, tie, groups, filters } = request;
  if (metrics.length === 0) {
    const parts = ['period', 'filter', 'group', 'top', 'threshold', 'sort', 'direction', 'total'] as const;
    const asks = request.ever || says(request, ...parts, 'share', 'running', 'trend', 'compare', 'baseline');
    insist(asks, 'It asks for nothing new.');
    // "Customers in Germany" asks for the customers.
    insist(tie || filters.every(({ noun }) => !noun), 'It may ask for a list.');
    return true;
  }
  if (tie || allOf(request.clauses, 'period')[0]?.relative) return true;
  // "Top 5 by orders" and "sort by orders" have a metric, but lean on the last query's rows.
  const leans = says(request, 'top', 'sort') || allOf(request.clauses, 'measure').some(({ by }) => by);
  return leans && groups.length === 0 && filters.length === 0 && (previous.by ?? previous.grain) !== undefined;
}

/** A term that is also a metric's or a value's name is explained by it, not hidden by it. */
function isAlsoNamed(tokens: readonly Token[], readings: readonly Token[][]): boolean {
  const named = allOf(readings.flat(), 'metric', 'dimension', 'value');
  return allOf(tokens, 'term').every((term) => named.some(({ from, to }) => from === term.from && to === term.to));
}

/** A value that fits two dimensions means the one that the conversation is already about. */
function inContext(candidates: readonly Candidate[], previous: MetricQuery | undefined): Candidate[] {
  const known = new Set([...(previous?.by ?? []), ...(previous?.filters ?? []).map(({ field }) => field)]);
  const fitting = candidates.filter(({ followUp, tokens }) => {
    const values = allOf(tokens, 'value');
    return followUp && values.length > 0 && values.every(({ dimension }) => known.has(dimension.name));
  });
  return fitting.length > 0 ? fitting : [...candidates];
}
