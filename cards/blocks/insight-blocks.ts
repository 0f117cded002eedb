import type { Insight, InsightCaveat } from '../../src/analysis/built-in/insight.js';
import { dimensionValueLabel } from '../../src/results/format/labels.js';
import type { BuiltInRequest } from '../../src/semantic/queries/built-in-request.js';
import type { QueryDescription } from '../../src/semantic/queries/describe-query.js';
import type { Language } from '../../src/text/language.js';
import type { CardBlock } from '../card.js';
import { insightWords } from '../wording/insight.js';
import { comparisonText } from '../wording/queries/comparison.js';
import { periodText } from '../wording/queries/period.js';
import { countedByText, fieldLabel, filterTexts } from '../wording/queries/query.js';
import { attributionBlocks } from './attribution-blocks.js';
import { anomalyBlocks, forecastBlocks } from './time-series-blocks.js';

interface InsightBlocks {
  readonly title: string;
  /** Headline, sentences, chart and table; then one notes block, if there is anything to note. */
  readonly blocks: CardBlock[];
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
  // The title shows the values that were used, including defaults for what the request did not specify.
  const resolvedRequest = {
    ...insight.request,
    ...('grain' in insight && { grain: insight.grain }),
    period: insight.period ?? undefined,
  };
  return {
    title: builtInRequestText(resolvedRequest as BuiltInRequest, insight.names, language),
    blocks: notes.length > 0 ? [...blocks, { kind: 'notes', notes }] : blocks,
    summary: summary.replace(/\s+/g, ' '),
  };
}

/**
 * The request as it was understood: "Why revenue changed · May 2026 · vs previous period". `names` holds the display
 * names of the fields in the request.
 */
export function builtInRequestText(request: BuiltInRequest, names: QueryDescription, language: Language): string {
  const words = insightWords[language];
  const label = (field: string): string => fieldLabel(names, field, language);
  const metric = label(request.metric);
  const group = (index: 0 | 1): string =>
    request.kind === 'compare'
      ? dimensionValueLabel(String(request.groups[index]), names[request.dimension], language)
      : '';
  const text = [
    request.kind === 'why'
      ? words.why(metric)
      : request.kind === 'compare'
        ? words.compare(metric, group(0), group(1))
        : words[request.kind](metric, request.grain),
    'by' in request && request.by?.length && words.byDimensions(words.list(request.by.map(label))),
    ...filterTexts({ filters: request.filters }, names, language),
    request.period
      ? periodText(request.period, language)
      : request.kind === 'forecast' && request.horizon && words.next(request.horizon, request.grain ?? 'month'),
    request.kind === 'why' && request.timeColumn && countedByText(request.timeColumn, names, language),
    request.kind === 'why' && comparisonText(request.against ?? 'previous', language),
  ]
    .filter(Boolean)
    .join(' · ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function caveatText(caveat: InsightCaveat, names: QueryDescription, language: Language): string {
  const words = insightWords[language];
  if (caveat.kind === 'data_ends') return words.dataEnds(caveat.lastDay);
  if (caveat.kind === 'filled') return words.filled(caveat.count, caveat.as);
  if (caveat.kind !== 'skipped') return words.caveats[caveat.kind];
  const labels = caveat.dimensions.map((field) => fieldLabel(names, field, language));
  return words.skipped(words.list(labels), caveat.why);
}
