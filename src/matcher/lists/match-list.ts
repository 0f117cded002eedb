import { digest } from '../../base/digest.js';
import { ignoreProblem } from '../../base/problem.js';
import { findListedTable } from '../../semantic/lists/describe-list.js';
import { countsPlainRows, planList } from '../../semantic/lists/plan-list.js';
import { ownPart } from '../../semantic/metrics/metric-parts.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findByName } from '../../semantic/queries/query-fields.js';
import type { SemanticQuery } from '../../semantic/queries/semantic-query.js';
import type { Schema } from '../../sql/schema.js';
import type { MatchContext } from '../questions/match.js';
import { NoMatchError } from '../questions/no-match.js';
import { buildLexicon } from '../questions/tokens/lexicon.js';
import type { QuestionToken } from '../questions/tokens/token.js';
import { maxDirectQuestionLength, tokenizeQuestion } from '../questions/tokens/tokenize-question.js';
import { deriveListMessage } from './list-grammar.js';
import { findCountingPart, withCodeTokens, withTableColumns } from './list-vocabulary.js';
import { type ListBase, type ListReading, readList } from './read-list.js';

interface ListMatchContext extends Pick<MatchContext, 'model' | 'values' | 'extraValues' | 'calendar'> {
  readonly schema: Schema;
  /** The thread's last query, if it was compiled. */
  readonly last?: SemanticQuery;
}

/** Each table that a message may be about is one more reading of it. */
const maxTables = 6;

/** Reads a request for rows, a look-up, or an edit of the last list. Undefined unless there is exactly one reading. */
export async function matchList(text: string, context: ListMatchContext): Promise<ListReading | undefined> {
  const { model, schema, calendar, extraValues } = context;
  if (text.length > maxDirectQuestionLength) return undefined;
  const values: typeof context.values = {
    ...context.values,
    // Stored values are sampled only for the dimensions that the model defines.
    ofDimension: async (dimension) => (dimension.column ? noValues : context.values.ofDimension(dimension)),
  };
  const base = findListBase(context.last, model);
  const previous = base && { metrics: [], period: base.query.period, filters: base.query.filters };
  const tokenize = async (known: SemanticModel): Promise<ReturnType<typeof tokenizeQuestion>> =>
    tokenizeQuestion(text, await buildLexicon(known, values, extraValues), calendar, previous);

  const names = new Set([
    ...(base ? [base.query.table] : []),
    ...(await tokenize(model)).tokens.flatMap(tablesNamedBy),
  ]);
  const tables = schema.tables.filter(({ name }) => names.has(name));
  if (tables.length > maxTables) return undefined;
  const readings = new Map<string, ListReading>();
  for (const table of tables) {
    const question = withCodeTokens(await tokenize(withTableColumns(model)(table)));
    for (const derivation of unlessNoMatch(() => deriveListMessage(question)) ?? []) {
      const reading = unlessNoMatch(() => readList(derivation, question.tokens, { table, model, schema }, base));
      if (reading && ignoreProblem(() => planList(reading.query, context)))
        readings.set(digest(reading.query), reading);
    }
  }
  // A message that is whole by itself is no edit.
  const whole = [...readings.values()].filter(({ followUp }) => !followUp);
  const [only, another] = whole.length > 0 ? whole : readings.values();
  return another ? undefined : only;
}

const noValues = { values: [], complete: false };

function tablesNamedBy(token: QuestionToken): string[] {
  if (token.kind === 'noun') return [token.table];
  if (token.kind === 'value') return token.class === 'name' || token.class === 'thing' ? [token.dimension.table] : [];
  return token.kind === 'dimension' ? [token.dimension.table] : [findCountingPart(token)?.table ?? []].flat();
}

function findListBase(last: SemanticQuery | undefined, model: SemanticModel): ListBase | undefined {
  if (last?.kind === 'list')
    return { query: { ...last.query, table: findListedTable(last.query, model) }, isList: true };
  if (last?.kind !== 'metric') return undefined;
  const { metrics, period, filters, timeColumn, ...others } = last.query;
  const metric = metrics.length === 1 ? findByName(metrics[0] as string, model.metrics) : undefined;
  const part = metric && ownPart(metric);
  if (
    !part ||
    !countsPlainRows(part) ||
    Object.values(others).some((value) => value !== undefined && String(value) !== '')
  )
    return undefined;
  return { query: { table: part.table, metric: part.name, period, filters, timeColumn }, isList: false };
}

function unlessNoMatch<Found>(read: () => Found): Found | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof NoMatchError) return undefined;
    throw error;
  }
}
