import type { Sequence } from '../../semantic/model.js';
import type { ChartKind } from '../../semantic/queries/chart-kind.js';
import { findByName } from '../../semantic/queries/query-fields.js';
import { type SemanticQuery, scopeOf } from '../../semantic/queries/semantic-query.js';
import { foldWidth } from '../../text/fold.js';
import type { MatchContext } from '../questions/match.js';
import { maxDirectQuestionLength } from '../questions/tokens/tokenize-question.js';
import { readFunnelWords, type SequenceWording } from './funnel-words.js';
import { matchScope } from './match-scope.js';
import { hasPlainName, readRetentionWords } from './retention-words.js';
import { subjectMark } from './word-patterns.js';

type SequenceQuery = SemanticQuery<'funnel' | 'retention'>;

export interface SequenceMatch {
  readonly query: SequenceQuery;
  readonly chart?: ChartKind;
  /** It keeps something of the thread's last query. */
  readonly usesLast: boolean;
}

/**
 * Recognises a funnel or retention question, or a follow-up to one, with no model call. The words that name it are
 * taken out, and the grammar of metric questions must understand all the others.
 */
export async function matchSequence(
  message: string,
  { last, ...context }: MatchContext & { readonly last?: SemanticQuery },
): Promise<SequenceMatch | undefined> {
  const { sequences = [] } = context.model;
  if (sequences.length === 0 || message.length > maxDirectQuestionLength || message.includes(subjectMark))
    return undefined;
  const question = foldWidth(message);
  const before = last?.kind === 'funnel' || last?.kind === 'retention' ? last : undefined;
  const ofKind = (kind: Sequence['kind']): Sequence[] => sequences.filter((each) => each.kind === kind);
  const current =
    before && findByName(before.kind === 'funnel' ? before.query.funnel : before.query.retention, ofKind(before.kind));
  const earlier = before?.query ?? (last && { ...scopeOf(last), limit: undefined, order: undefined });

  const funnels = ofKind('funnel').flatMap((each) => readFunnelWords(question, each, each === current) ?? []);
  const retentions = ofKind('retention').flatMap((each) => readRetentionWords(question, each) ?? []);
  if (funnels.length + retentions.length === 0) {
    const edit = before && current && (await matchScope(question, current, earlier, context));
    if (!before || !edit?.followUp) return undefined;
    const { by, grain, period, filters, order, limit, ...subject } = before.query;
    const query = { kind: before.kind, query: { ...subject, ...edit.scope } } as SequenceQuery;
    return { query: withTableUnit(query), chart: edit.chart, usesLast: true };
  }

  const funnel = chooseWording(funnels, current);
  const retention = funnel ? undefined : chooseWording(retentions, current);
  const wording = funnel ?? retention;
  const found = wording && (await matchScope(wording.rest, wording.sequence, earlier, context));
  if (!found) return undefined;
  const { scope, chart } = found;
  const usesLast = found.followUp || (wording.sequence === current && !wording.isNamed);
  if (funnel) return { query: { kind: 'funnel', query: { ...funnel.subject, ...scope } }, chart, usesLast };
  if (!retention) return undefined;
  const { unit = 'month', ...subject } = retention.subject;
  return { query: withTableUnit({ kind: 'retention', query: { ...subject, unit, ...scope } }), chart, usesLast };
}

/** For a cohort table, "by week" asks for the weekly one. */
function withTableUnit(asked: SequenceQuery): SequenceQuery {
  if (asked.kind !== 'retention' || asked.query.after) return asked;
  const { grain, ...query } = asked.query;
  return { ...asked, query: { ...query, unit: grain ?? query.unit } };
}

/** The one that is named, or else the thread's, or else the only one that fits. It never picks among equals. */
function chooseWording<Wording extends SequenceWording<unknown>>(
  wordings: readonly Wording[],
  current: Sequence | undefined,
): Wording | undefined {
  const shortest = (all: readonly Wording[]): Wording[] =>
    all.filter(({ rest }) => all.every((other) => rest.length <= other.rest.length));
  const [first, second] =
    [
      shortest(wordings.filter(({ isNamed }) => isNamed)),
      wordings.filter(({ sequence }) => sequence === current),
      wordings.filter(({ sequence }) => sequence.kind === 'retention' && hasPlainName(sequence)),
      wordings,
    ].find((each) => each.length > 0) ?? [];
  return second ? undefined : first;
}
