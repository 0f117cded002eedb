import { z } from 'zod';
import type { MetricQuery } from '../semantic/metric-query.js';
import type { SemanticModel } from '../semantic/model.js';
import { normalizeMessage } from '../text/language.js';

/** Something that one person asked one agent to remember. It changes nobody else's answers. */
export const preferenceSchema = z.object({
  text: z.string(),
  /** When it only says which metric a word means, code applies it; any other needs the model. */
  swap: z.object({ from: z.string(), to: z.string() }).optional(),
});

export type Preference = Readonly<z.infer<typeof preferenceSchema>>;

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
