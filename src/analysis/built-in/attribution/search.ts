import type { MetricFilter } from '../../../semantic/metric-query.js';
import type { Source } from '../source.js';
import { narrowed, type Study } from './study.js';
import { type Split, type Survey, survey, type Whole } from './survey.js';

/** The chance that noise alone gets a cause named: among all members, within a cause, and within each lead. */
const falseAlarm = { top: 0.03, cause: 0.02, lead: 0.015 };
const maxLeads = 2;
/** As many as a filter takes. */
const maxExcluded = 200;

/** Surveys the whole, then one level down. `below` splits the first cause of the first split. */
export async function search(study: Study, whole: Promise<Whole>, source: Source): Promise<Survey & { below?: Split }> {
  const { splits, skipped } = await survey(study, { whole, chance: falseAlarm.top }, source);
  const [first] = splits;
  if (first?.causes[0]) return { splits, skipped, below: await drill(study, first, falseAlarm.cause, source) };

  // Trouble in one channel of one region is diluted in both, so a near miss is looked into. It counts if that finds it.
  const hunches = splits
    .flatMap((split) => (split.lead ? [{ ...split, causes: [split.lead], t: Math.abs(split.lead.t) }] : []))
    .sort((a, b) => b.t - a.t)
    .slice(0, maxLeads);
  const drilled = await Promise.all(hunches.map((hunch) => drill(study, hunch, falseAlarm.lead, source)));
  const hunch = hunches[drilled.findIndex(Boolean)];
  if (!hunch) return { splits, skipped };
  const others = splits.filter(({ dimension }) => dimension !== hunch.dimension);
  return { splits: [hunch, ...others], skipped, below: drilled.find(Boolean) };
}

async function drill(
  study: Study,
  { dimension, causes, slices }: Split,
  chance: number,
  source: Source,
): Promise<Split | undefined> {
  const [above] = causes;
  if (!above) return undefined;
  const { value } = above.slice;
  const values = value === null ? slices.flatMap((slice) => slice.value ?? []) : [value];
  if (values.length > maxExcluded) return undefined;
  const filter: MetricFilter = { field: dimension, op: value === null ? 'not_in' : 'in', values };
  const inner = { ...narrowed(study, filter), dimensions: study.dimensions.filter((other) => other !== dimension) };
  const [best] = (await survey(inner, { whole: Promise.resolve(above), chance, above }, source)).splits;
  return best?.causes[0] && { ...best, causes: [best.causes[0]] };
}
