import { Problem } from '../../../problem.js';
import { Exact, sumOf } from '../../../results/exact.js';
import { describeQuery } from '../../../semantic/direct/describe-query.js';
import type { MetricFilter } from '../../../semantic/metric-query.js';
import { isUnfinished } from '../../../time/arithmetic.js';
import type { Attribution, Caveat, Member } from '../insight.js';
import { measureColumn } from '../measure-column.js';
import { type BuiltInOf, namesIn } from '../request.js';
import { stoppedOn } from '../series/stopped.js';
import type { Source } from '../source.js';
import { causesOf, changeOf, entriesOf, type Ledger, moveOf, stepsOf } from './contributions.js';
import { attributionFacts } from './facts.js';
import { leastBuckets } from './noise.js';
import { readBuckets, readSlices, type Slice } from './read.js';
import { search } from './search.js';
import { daysIn, type Study, studyOf } from './study.js';
import type { Survey, Whole } from './survey.js';
import { tableOf } from './table.js';

/** Why a metric differs between two periods, or between two groups. */
export async function attribute(request: BuiltInOf<'why' | 'compare'>, source: Source): Promise<Attribution> {
  const study = studyOf(request, source);
  const pending = wholeOf(study, source);
  const [whole, { below, ...surveyed }] = await Promise.all([pending, search(study, pending, source)]);
  const [split] = surveyed.splits;

  const ledger: Ledger = { measure: study.measure, whole: whole.slice.amounts };
  const change = changeOf(ledger);
  const listed = split && entriesOf(split, ledger);
  const rate = listed && sumOf(listed.entries.map((entry) => entry.rate ?? null));
  const steps = split && listed ? stepsOf(split, listed, below, ledger) : [];
  const { before, after } = moveOf(ledger.whole, ledger);
  const members = steps.flatMap(({ path }) => path);
  const found = {
    kind: 'attribution' as const,
    request,
    names: namesOf(study, members, source),
    measure: measureColumn(study.measure.metric),
    period: study.sides[1].period ?? null,
    ...(request.kind === 'why' && { previous: study.sides[0].period }),
    before: before ?? '0',
    after: after ?? '0',
    change: change.toFixed(),
    perDay: perDayOf(study, whole),
    parts: partsOf(study, whole.slice),
    examined: surveyed.splits.map(({ dimension }) => dimension),
    causes: split ? causesOf(split, ledger.whole, ledger) : [],
    drilled: below && split?.causes[0] && causesOf(below, split.causes[0].slice.amounts, ledger)[0],
    steps,
    effects: rate ? { mix: change.minus(listed.overlap).minus(rate).toFixed(), rate: rate.toFixed() } : undefined,
    caveats: caveatsOf(study, whole, surveyed, listed?.overlap.isZero() === false, source),
  };
  const result = tableOf(found, listed, ledger);
  return { ...found, result, facts: attributionFacts({ ...found, result }) };
}

async function wholeOf(study: Study, source: Source): Promise<Whole> {
  const [[slice], buckets] = await Promise.all([readSlices(study, source), readBuckets(study, source)]);
  const empty = (slice as Slice).amounts.map(({ top, bottom }) => (study.measure.bottom ? bottom : top).isZero());
  const hasNone = (side: number): boolean => !slice?.cells[side]?.some(Number);
  // A period may have fallen to nothing, but a group with nothing is more likely misspelt.
  const lacking = study.request.kind === 'why' ? hasNone(0) && hasNone(1) : hasNone(0) || hasNone(1);
  if (study.measure.bottom ? empty.includes(true) : lacking) {
    const { request, measure } = study;
    const sides =
      request.kind === 'why' ? ['the period before', 'that period'] : ['the second group', 'the first group'];
    throw new Problem('cannot_answer', `There is no ${measure.metric.name} for ${sides[empty[1] ? 1 : 0]}.`);
  }
  return { slice: slice as Slice, buckets: buckets.get(null) ?? new Map() };
}

function perDayOf({ sides, measure, grain }: Study, { slice, buckets }: Whole): Attribution['perDay'] {
  const [before, after] = sides.map(({ period }) => daysIn(period));
  if (!before || !after || before === after || measure.bottom || !grain) return undefined;
  // Neither a distinct count nor an amount that is booked once a month grows with the days.
  const later = [...buckets].filter(([key]) => key.startsWith('1')).map(([, { top }]) => top);
  const { top } = slice.amounts[1];
  if (later.length < leastBuckets || !sumOf(later)?.minus(top).abs().lte(top.abs().times(1e-4))) return undefined;
  const daily = (side: 0 | 1, days: number): string => slice.amounts[side].top.div(days).toDP(6).toFixed();
  return { days: [before, after], before: daily(0, before), after: daily(1, after) };
}

function partsOf({ measure }: Study, { cells }: Slice): Attribution['parts'] {
  if (measure.parts.length < 2 || measure.averaged) return [];
  return measure.parts.map((metric, index) => {
    const [before, after] = [cells[0][index] ?? '0', cells[1][index] ?? '0'];
    const contribution = new Exact(after).minus(before).times(measure.top.get(metric) ?? 0);
    return { metric, before, after, ...(!measure.bottom && { contribution: contribution.toFixed() }) };
  });
}

function caveatsOf(study: Study, whole: Whole, { skipped }: Survey, overlaps: boolean, source: Source): Caveat[] {
  const { request, sides, grain, untried } = study;
  const days = [...whole.buckets.keys()].filter((key) => key.startsWith('1')).map((key) => key.slice(1));
  const end = sides[1].period?.end;
  const lastDay = grain === 'day' && end ? stoppedOn(days.sort(), end) : undefined;
  const left = [...skipped, ...untried.map((dimension) => ({ dimension, why: 'too_many_dimensions' as const }))];
  return [
    ...(request.kind === 'why' && isUnfinished(request.period, source.calendar)
      ? [{ kind: 'like_for_like' } as const]
      : []),
    ...(lastDay ? [{ kind: 'data_ends', lastDay } as const] : []),
    ...(overlaps ? [{ kind: 'overlap' } as const] : []),
    ...(whole.buckets.size < leastBuckets ? [{ kind: 'noise_unknown' } as const] : []),
    ...[...new Set(left.map(({ why }) => why))].map((why) => ({
      kind: 'skipped' as const,
      why,
      dimensions: left.filter((each) => each.why === why).map(({ dimension }) => dimension),
    })),
  ];
}

function namesOf(study: Study, members: readonly Member[], { model }: Source): Attribution['names'] {
  const { request, measure, sides, dimensions, untried } = study;
  const filters = members.map(
    ({ dimension, value }): MetricFilter => ({ field: dimension, op: 'in', values: [value ?? ''] }),
  );
  const query = {
    metrics: [...measure.parts],
    by: [...dimensions, ...untried],
    filters: [...study.filters, ...sides.flatMap((side) => side.filters), ...filters],
  };
  return { ...namesIn(request, model), ...describeQuery(query, model) };
}
