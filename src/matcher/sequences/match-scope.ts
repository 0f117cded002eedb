import { memoize } from '../../base/memoize.js';
import type { Metric, MetricPart, SemanticModel, Sequence } from '../../semantic/model.js';
import type { ChartKind } from '../../semantic/queries/chart-kind.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import type { QueryScope } from '../../semantic/queries/semantic-query.js';
import { sequenceDimensions } from '../../semantic/sequences/sequence-joins.js';
import type { SequenceScope } from '../../semantic/sequences/sequence-query.js';
import { type MatchContext, matchDirect } from '../questions/match.js';
import { subjectMark } from './word-patterns.js';

/** No company uses these words. `earlier` is what the thread's last query was about, which the message may replace. */
const standIns = { asked: ['sequencerate', '序列比值'], earlier: ['earliersequencerate'] } as const;

/** The model as the question grammar needs it: a rate on the first step's table stands for the funnel or retention. */
const standInModel = memoize((model: SemanticModel) =>
  memoize((sequence: Sequence): SemanticModel => {
    const [{ table, time }] = sequence.steps;
    const metrics = Object.entries(standIns).map(([name, names]): Metric => {
      const traits = {
        name,
        names,
        reads: [],
        nature: 'ratio',
        additivity: 'other',
        addsOverTime: false,
        isLevel: false,
        isZeroWhenEmpty: false,
      } as const;
      const part: MetricPart = { ...traits, table, time, sql: 'count(*)', timeRule: { kind: 'within' } };
      return { ...traits, format: 'percent', parts: [part], arithmetic: { kind: 'metric', name }, uses: [] };
    });
    const joins = sequence.whoJoin ? [...model.joins, sequence.whoJoin] : model.joins;
    return { ...model, metrics, joins, dimensions: sequenceDimensions(model, sequence), examples: [], terms: [] };
  }),
);

/**
 * Reads the period, groups, filters and ranking with the grammar of metric questions. `text` has marks where the funnel
 * or retention was named, and none if it only follows up. Anything that a funnel cannot do is no match.
 */
export async function matchScope(
  text: string,
  sequence: Sequence,
  earlier: (QueryScope & Pick<SequenceScope, 'order'>) | undefined,
  context: MatchContext,
): Promise<{ scope: SequenceScope; followUp: boolean; chart?: ChartKind } | undefined> {
  const subject = text.includes(subjectMark) ? 'earlier' : 'asked';
  const previous: MetricQuery | undefined = earlier && {
    ...pickScope(earlier),
    metrics: [subject],
    ...(earlier.order && { order: { by: subject, direction: earlier.order } }),
  };
  const match = await matchDirect(withStandIn(text), {
    ...context,
    model: standInModel(context.model)(sequence),
    previous,
    afterOther: !previous && (context.afterOther || context.previous !== undefined),
  });
  if (match.kind !== 'query') return undefined;
  const { metrics, by, grain, grainAt, period, filters, limit, order, ...others } = match.query;
  const dimensions = sequenceDimensions(context.model, sequence).map(({ name }) => name);
  const isPlain =
    metrics.join() === 'asked' &&
    Object.values(others).every((value) => value === undefined) &&
    [...(by ?? []), ...(filters ?? []).map(({ field }) => field)].every((name) => dimensions.includes(name)) &&
    (!order || order.by === 'asked');
  if (!isPlain) return undefined;
  const scope = { ...pickScope(match.query), ...(order && { order: order.direction }) };
  return { scope, followUp: match.followUp, chart: match.chart };
}

function pickScope({ by, grain, period, filters, limit }: QueryScope): QueryScope {
  return Object.fromEntries(
    Object.entries({ by, grain, period, filters, limit }).filter(([, value]) => value !== undefined),
  );
}

/** The last mark becomes the stand-in. The others go, with the small words that tied them to it. */
function withStandIn(text: string): string {
  const word = standIns.asked[/\p{Script=Han}/u.test(text) ? 1 : 0];
  return text
    .replace(/\0(?:[\s的]|\b(?:of|for|in|the)\b)*(?=\0)/g, '')
    .replace(/\0的?(?=.*\0)/g, '')
    .replace(subjectMark, word);
}
