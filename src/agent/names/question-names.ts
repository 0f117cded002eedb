import { memoize } from '../../base/memoize.js';
import { type FoundNames, findNames, type NameMatch } from '../../catalog/lookups/find-names.js';
import { listNamePhrases, type UnknownWords } from '../../catalog/lookups/name-phrases.js';
import type { MentionedValue } from '../../catalog/recall/recall-result.js';
import { isPlainTextColumn } from '../../catalog/samples/sample-probes.js';
import { matchDirect } from '../../matcher/questions/match.js';
import { asSingleColumn, parseModelExpression } from '../../semantic/expression.js';
import { columnByRef } from '../../semantic/schema-lookup.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Calendar } from '../../text/periods/period.js';
import { approvalHoldsBack } from '../query/value-visibility.js';
import type { StepContext } from '../step-context.js';

/** The most names that are offered for one phrase, to a person or to a model. */
export const maxNameChoices = 5;

const searches = memoize((_: StepContext) => new Map<string, Promise<FoundNames>>());

/** The stored names that the text's unknown words may stand for. The matcher and the prompt share one search. */
export function findQuestionNames(text: string, context: StepContext): Promise<FoundNames> {
  const search = searches(context).get(text) ?? searchNames(text, context);
  searches(context).set(text, search);
  return search;
}

export function toMentions({ dimension, names }: NameMatch, { reader }: Pick<StepContext, 'reader'>): MentionedValue[] {
  const column = asSingleColumn(parseModelExpression(dimension.sql, dimension.table, reader));
  return names.map((value) => ({ value, table: dimension.table, ...column, dimension: dimension.name }));
}

async function searchNames(
  text: string,
  { agent, reader, values, calendar, signal }: StepContext,
): Promise<FoundNames> {
  if (approvalHoldsBack(agent)) return { matches: [], gaveUp: false };
  const match = await matchDirect(text, { model: reader.model, values, calendar });
  const spans = match.kind !== 'none' ? [] : match.unread.length > 0 ? match.unread : findNumbers(text, calendar);
  const dimensions = reader.model.dimensions.filter(({ reads }) => {
    const columns = reads.map((ref) => columnByRef(reader.schema, ref));
    return columns.some(isPlainTextColumn) && !columns.some(({ masked, revealed }) => masked || revealed);
  });
  const found = await findNames(listNamePhrases(spans), dimensions, values, signal);
  // A list of names would give away the groups that `minGroupSize` withholds.
  return agent.config.minGroupSize ? { ...found, matches: found.matches.filter(({ fit }) => fit === 'exact') } : found;
}

/** Every word of "Store 1042" is known, but the grammar has no place for the number. */
function findNumbers(text: string, calendar: Calendar): UnknownWords[] {
  const { periods } = findPeriods(text, calendar);
  return [...text.matchAll(/\d{3,}/g)]
    .filter(({ index }) => !periods.some(({ from, to }) => from <= index && index < to))
    .map(([digits]) => ({ text: digits, around: text }));
}
