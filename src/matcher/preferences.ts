import { z } from 'zod';
import type { SemanticModel } from '../semantic/model.js';
import { type MetricQuery, metricQuerySchema } from '../semantic/queries/metric-query.js';
import { normalizeMessage } from '../text/language.js';
import { wordingKey } from '../text/wording-key.js';

/** Something that one person asked one agent to remember. It changes nobody else's answers. */
export const preferenceSchema = z.object({
  text: z.string(),
  /** One metric's name means another metric. */
  swap: z.object({ from: z.string(), to: z.string() }).optional(),
  /** The reply to a clarification: the words that were unclear, and what they mean. */
  choice: z.object({ words: z.string(), meaning: z.string() }).optional(),
  /** A metric is always meant with these filters. */
  scope: z.object({ metric: z.string(), filters: metricQuerySchema.shape.filters.unwrap() }).optional(),
});

export type Preference = Readonly<z.infer<typeof preferenceSchema>>;

/** Code cannot tell which questions such a preference bears on, so all of them go to the model. */
export function isFreeText({ swap, choice, scope }: Preference): boolean {
  return !(swap ?? choice ?? scope);
}

/** A later preference replaces an earlier one about the same thing. */
export function preferenceTopic({ text, swap, choice, scope }: Preference): string {
  if (swap) return `swap ${swap.from}`;
  if (scope) return `scope ${scope.metric} ${scope.filters.map(({ field }) => field)}`;
  return choice ? `choice ${choice.words}` : `text ${wordingKey(text)}`;
}

/** What follows "remember that". */
export function parseRememberRequest(message: string): string | undefined {
  return /^\s*(?:(?:please )?remember(?: that\b|[:,]| (?=i\b|by\b|when\b))|请?[记記]住[:：,，]?)\s*(.{2,300}?)[.。!！\s]*$/is.exec(
    message,
  )?.[1];
}

const metricAliasPatterns = [
  /^(?:by|when i (?:say|ask (?:for|about))) (?<from>.+?),? i mean (?<to>.+)$/,
  /^i (?:always )?mean (?<to>.+?)(?: (?:by|when i say) (?<from>.+))?$/,
  /^(?<from>.+?) (?:always )?means (?<to>.+)$/,
  /^(?:以后)?(?:我(?:说|问)的?)?(?<from>.*?),?(?:都|就|默认)?(?:是指|指的是|指|是)(?<to>.+)$/,
];

/** `last` is the thread's last query, whose metric a bare "I mean net revenue" corrects. */
export function parsePreference(text: string, model: SemanticModel, last: MetricQuery | undefined): Preference {
  const metric = (word: string): string | undefined =>
    model.metrics.find(({ names }) =>
      names.some((name) => normalizeMessage(name) === word.replace(/["“”']/g, '').trim()),
    )?.name;
  for (const pattern of metricAliasPatterns) {
    const words = pattern.exec(normalizeMessage(text))?.groups;
    const to = words?.to && metric(words.to);
    if (!to) continue;
    const unnamed = !words.from || words.from === '我';
    // "Net revenue" is a kind of revenue.
    const broaderMetric = model.metrics.find(
      ({ name, names }) => name !== to && names.some((each) => words.to?.endsWith(normalizeMessage(each))),
    )?.name;
    const corrected = last?.metrics.length === 1 && last.metrics[0] !== to ? last.metrics[0] : undefined;
    const from = unnamed ? (broaderMetric ?? corrected) : metric(words.from ?? '');
    if (from && from !== to) return { text, swap: { from, to } };
  }
  return { text };
}

/** The query as this person means it, and the preferences that changed it. */
export function applyPreferences(
  query: MetricQuery,
  preferences: readonly Preference[],
): { query: MetricQuery; applied: string[] } {
  // A target belongs to the metric that it was set for.
  const applying = preferences.filter(
    ({ swap }) => swap && !query.target && query.metrics.includes(swap.from) && !query.metrics.includes(swap.to),
  );
  const swapped = (name: string): string => applying.find(({ swap }) => swap?.from === name)?.swap?.to ?? name;
  const { metrics, order, filters } = query;
  return {
    query:
      applying.length === 0
        ? query
        : {
            ...query,
            metrics: metrics.map(swapped),
            order: order && { ...order, by: swapped(order.by) },
            filters: filters?.map((filter) => ({ ...filter, field: swapped(filter.field) })),
          },
    applied: applying.map(({ text }) => text),
  };
}

/** Adds this person's usual filters to a new question about one metric, unless it names their fields itself. */
export function applyScopePreferences(
  query: MetricQuery,
  preferences: readonly Preference[],
  model: SemanticModel,
): { query: MetricQuery; applied: string[] } {
  const named = [...(query.by ?? []), ...(query.filters ?? []).map(({ field }) => field)];
  const isOpen = (field: string): boolean =>
    !named.includes(field) && model.dimensions.some(({ name }) => name === field);
  const applying = preferences.filter(
    ({ scope }) =>
      scope?.metric === query.metrics.join() && !query.target && scope.filters.every(({ field }) => isOpen(field)),
  );
  const filters = [...(query.filters ?? []), ...applying.flatMap(({ scope }) => scope?.filters ?? [])];
  return { query: applying.length > 0 ? { ...query, filters } : query, applied: applying.map(({ text }) => text) };
}
