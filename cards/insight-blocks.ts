import type { Caveat, Insight } from '../src/analysis/built-in/insight.js';
import type { BuiltIn } from '../src/analysis/built-in/request.js';
import { type Language, labelIn } from '../src/language.js';
import { valueLabel } from '../src/results/labels.js';
import type { QueryDescription } from '../src/semantic/direct/describe-query.js';
import type { Block } from './card.js';
import { attributionBlocks } from './insight-attribution.js';
import { anomalyBlocks, forecastBlocks } from './insight-series.js';
import { insightWords } from './wording/insight.js';
import { periodText } from './wording/period.js';
import { filtersText } from './wording/query.js';

export interface InsightBlocks {
  readonly title: string;
  /** Headline, sentences, chart and table; then one notes block, if there is anything to note. */
  readonly blocks: Block[];
  readonly summary: string;
}

export function insightBlocks(insight: Insight, language: Language): InsightBlocks {
  const { blocks, summary } =
    insight.kind === 'attribution'
      ? attributionBlocks(insight, language)
      : insight.kind === 'forecast'
        ? forecastBlocks(insight, language)
        : anomalyBlocks(insight, language);
  const notes = insight.caveats.map((caveat) => caveatText(caveat, insight.names, language));
  // The title says what was done, with the defaults that the request left open.
  const done = {
    ...insight.request,
    ...('grain' in insight && { grain: insight.grain }),
    period: insight.period ?? undefined,
  };
  return {
    title: builtInText(done as BuiltIn, insight.names, language),
    blocks: notes.length > 0 ? [...blocks, { kind: 'notes', notes }] : blocks,
    summary: summary.replace(/\s+/g, ' '),
  };
}

/** The request as understood: "Why revenue changed · May 2026 · vs previous period". `names` comes from `namesIn`. */
export function builtInText(request: BuiltIn, names: QueryDescription, language: Language): string {
  const words = insightWords[language];
  const label = (field: string): string => labelIn(names[field]?.names ?? [field], language);
  const metric = label(request.metric);
  const group = (index: 0 | 1): string =>
    request.kind === 'compare' ? valueLabel(String(request.groups[index]), names[request.dimension], language) : '';
  const text = [
    request.kind === 'why'
      ? words.why(metric)
      : request.kind === 'compare'
        ? words.compare(metric, group(0), group(1))
        : words[request.kind](metric, request.grain),
    'by' in request && request.by?.length && words.across(words.list(request.by.map(label))),
    ...filtersText({ metrics: [], filters: request.filters }, names, language),
    request.period
      ? periodText(request.period, language)
      : request.kind === 'forecast' && request.horizon && words.next(request.horizon, request.grain ?? 'month'),
    request.kind === 'why' && words.against[request.against ?? 'previous'],
  ]
    .filter(Boolean)
    .join(' · ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function caveatText(caveat: Caveat, names: QueryDescription, language: Language): string {
  const words = insightWords[language];
  if (caveat.kind === 'data_ends') return words.dataEnds(caveat.lastDay);
  if (caveat.kind === 'filled') return words.filled(caveat.count, caveat.as);
  if (caveat.kind !== 'skipped') return words.caveats[caveat.kind];
  const labels = caveat.dimensions.map((field) => labelIn(names[field]?.names ?? [field], language));
  return words.skipped(words.list(labels), caveat.why);
}
