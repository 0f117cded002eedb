import type { Overview } from '../../semantic/model.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import type { OverviewQuery } from '../../semantic/queries/overview-query.js';
import { foldWidthAndCase } from '../../text/fold.js';
import { detectLanguage, pickLabel } from '../../text/language.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import { type MatchContext, matchDirect } from '../questions/match.js';

export interface OverviewMatch {
  readonly query: OverviewQuery;
  /** The words for a period that the message implies and does not say. */
  readonly periodPhrase?: string;
}

/** These mean the first overview, in any company. */
const generalPattern =
  /\b(?:how (?:are|were) we doing|how did we do|how(?:['’]s| is| was) (?:the )?business(?: doing| going)?|(?:business )?overview|(?:daily|morning|weekly|monthly) (?:report|digest|summary|brief(?:ing)?))\b|[日早周月]报|(?:整体|总体)?(?:经营|业务|生意)(?:情况|状况|概况|概览|怎么样|如何)|概览|概况/;
/** Words that belong to the name of a report, and not to a metric. */
const wordsBefore =
  /(?:\b(?:an?|the|my|our) )?(?:\b(?:daily|morning|weekly|monthly) )?$|(?:[来出做]?一?份)?(?:经营|业务)?$/;
const wordsAfter = /^(?: report\b|情况|(?:怎么样|如何)了?)/;

const impliedPeriods: readonly (readonly [RegExp, string])[] = [
  [/\b(?:daily|morning)\b|[日早]报/, 'yesterday'],
  [/\bweekly\b|周报/, 'last week'],
  [/\bmonthly\b|月报/, 'last month'],
];

/**
 * The overview's name is replaced by that of its first metric. The grammar of metric questions must then read all the
 * rest as a period, filters and a comparison, so nothing is guessed.
 */
export async function matchOverview(message: string, context: MatchContext): Promise<OverviewMatch | undefined> {
  const { model, values, extraValues, calendar } = context;
  const found = findOverviewName(message, model.overviews ?? []);
  const lead = model.metrics.find(({ name }) => name === found?.overview.metrics[0]);
  if (!found || !lead) return undefined;
  const before = message.slice(0, found.from).replace(new RegExp(wordsBefore, 'i'), '');
  const after = message.slice(found.to).replace(new RegExp(wordsAfter, 'i'), '');
  const label = pickLabel(lead.names, detectLanguage(message, 'en'));
  const match = await matchDirect(`${before}${label}${after}`, { model, values, extraValues, calendar });
  const query = match.kind === 'query' && !match.chart && toOverviewQuery(match.query, lead.name);
  if (!query) return undefined;
  const named = { name: found.overview.name, ...query };
  const said = foldWidthAndCase(message.slice(before.length, found.to));
  const periodPhrase = query.period ? undefined : impliedPeriods.find(([pattern]) => pattern.test(said))?.[1];
  if (!periodPhrase) return { query: named };
  return { query: { ...named, period: findPeriods(periodPhrase, calendar).periods[0]?.period }, periodPhrase };
}

/** Undefined if the query says more than a period, filters and one comparison, or is about another metric. */
export function toOverviewQuery(query: MetricQuery, lead: string): OverviewQuery | undefined {
  const { metrics, period, filters, compare, ...rest } = query;
  if (metrics.join() !== lead || Object.values(rest).some((value) => value !== undefined)) return undefined;
  if (compare !== undefined && compare !== 'previous' && compare !== 'last_year') return undefined;
  if (period && !period.start) return undefined;
  return { ...(period && { period }), ...(filters?.length && { filters }), ...(compare && { compare }) };
}

/** The overview that a message names. The company's own names come first, and of those the longest. */
export function findOverviewName(
  message: string,
  overviews: readonly Overview[],
): { overview: Overview; from: number; to: number } | undefined {
  const text = foldWidthAndCase(message);
  const [first] = overviews;
  // Positions in the folded text must be those in the message.
  if (!first || text.length !== message.length) return undefined;
  const isLetter = (at: number): boolean => /[a-z\d]/.test(text.charAt(at));
  const [named] = overviews
    .flatMap((overview) =>
      overview.names.map(foldWidthAndCase).map((name) => {
        const from = text.indexOf(name);
        return { overview, from, to: from + name.length };
      }),
    )
    .filter(
      ({ from, to }) => from >= 0 && !(isLetter(from - 1) && isLetter(from)) && !(isLetter(to - 1) && isLetter(to)),
    )
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  const general = generalPattern.exec(text);
  return (
    named ?? (general ? { overview: first, from: general.index, to: general.index + general[0].length } : undefined)
  );
}
