import { isPremiseWrong } from '../../src/analysis/built-in/attribution/attribution-facts.js';
import type {
  Attribution,
  AttributionCause,
  AttributionStep,
  BeforeAfter,
  DimensionMember,
} from '../../src/analysis/built-in/insight.js';
import {
  createMetricFormatter,
  formatChangeRate,
  formatPercent,
  type MetricFormatter,
} from '../../src/analysis/built-in/metric-formatter.js';
import { buildWaterfallSpec, type WaterfallBar } from '../../src/charts/kinds/waterfall.js';
import { formatMarkValue as chartFigure } from '../../src/charts/layout/value-scale.js';
import { dimensionValueLabel, formatColumnLabel } from '../../src/results/format/labels.js';
import { ExactDecimal } from '../../src/text/exact-decimal.js';
import type { Language } from '../../src/text/language.js';
import type { CardBlock, CardField, HeadlineBlock } from '../card.js';
import { type InsightWords, insightWords } from '../wording/insight.js';
import { periodText } from '../wording/queries/period.js';
import { fieldLabel } from '../wording/queries/query.js';
import { type ResultWords, resultWords } from '../wording/result.js';

interface AttributionContext {
  readonly insight: Attribution;
  readonly words: InsightWords;
  readonly common: ResultWords;
  readonly figures: MetricFormatter;
  /** Labels of the two periods or groups being compared: before, then after. */
  readonly sideLabels: readonly [string, string];
  readonly direction: 'up' | 'down' | 'flat';
  label(field: string): string;
  name(member: DimensionMember): string;
}

export function attributionBlocks(insight: Attribution, language: Language): { blocks: CardBlock[]; summary: string } {
  const attribution = createAttributionContext(insight, language);
  const { words, common } = attribution;
  const headline = attributionHeadline(attribution);
  const paragraphs = explanationParagraphs(attribution);
  const fields = decompositionFields(attribution);
  const blocks: CardBlock[] = [
    headline,
    ...paragraphs.map((sentences): CardBlock => ({ kind: 'text', text: words.sentences(sentences) })),
    ...(fields.length > 0 ? [{ kind: 'fields', fields } as const] : []),
    ...(insight.steps.length > 0 ? breakdownBlocks(attribution) : []),
  ];
  const figure = common.labelValue(headline.label, common.withParentheses(headline.value, headline.change?.text ?? ''));
  return {
    blocks,
    summary: figure + common.separator + words.sentences(paragraphs.slice(0, 2).flatMap((each) => each.slice(0, 1))),
  };
}

/** Only the explanation, for a card that has a headline of its own. */
export function attributionParagraphs(insight: Attribution, language: Language): string[] {
  const attribution = createAttributionContext(insight, language);
  return explanationParagraphs(attribution).map((sentences) => attribution.words.sentences(sentences));
}

function createAttributionContext(insight: Attribution, language: Language): AttributionContext {
  const { request, names } = insight;
  const common = resultWords[language];
  const name = ({ dimension, value }: DimensionMember): string =>
    value === null ? common.none : dimensionValueLabel(value, names[dimension], language).trim() || common.empty;
  const side = (index: 0 | 1): string =>
    request.kind === 'compare'
      ? name({ dimension: request.dimension, value: String(request.groups[1 - index]) })
      : periodText((index === 0 ? insight.previous : insight.period) ?? request.period, language);
  const sign = new ExactDecimal(insight.change).comparedTo(0);
  return {
    insight,
    words: insightWords[language],
    common,
    figures: createMetricFormatter(insight.measure, [insight.before, insight.after], common.points),
    sideLabels: [side(0), side(1)],
    direction: sign === 0 ? 'flat' : sign > 0 ? 'up' : 'down',
    label: (field) => fieldLabel(names, field, language),
    name,
  };
}

function attributionHeadline(attribution: AttributionContext): HeadlineBlock {
  const { insight, words, common, figures, sideLabels, direction } = attribution;
  const size = relativeChangeText(insight, attribution) ?? figures.change(insight.change);
  const before = figures.value(insight.before);
  const text =
    insight.request.kind === 'compare' ? words.versus(size, sideLabels[0], before) : common.changeFrom(size, before);
  return {
    kind: 'headline',
    label: `${formatColumnLabel(insight.measure, common.language)} · ${sideLabels[1]}`,
    value: figures.value(insight.after),
    change: { text: direction === 'flat' ? common.unchanged : text, direction, better: insight.measure.better },
  };
}

function explanationParagraphs(attribution: AttributionContext): string[][] {
  const { insight, words, common, figures, direction, label, name } = attribution;
  const { request, causes, drilled, opposed, suspected, examined, perDay } = insight;
  const memberWithDimension = (cause: AttributionCause): string =>
    common.withParentheses(name(cause), label(cause.dimension));
  const causeSentences = (cause: AttributionCause, parent?: AttributionCause): string[] => {
    const [amount, part] = [figures.change(cause.contribution), shareOfChangeText(cause, attribution)];
    const opening = parent
      ? words.within(name(parent), memberWithDimension(cause), amount, part)
      : words.standsOut(memberWithDimension(cause), amount, part);
    return [opening, causeDetailText(cause, attribution)];
  };
  const daily = perDay && formatChangeRate(perDay);
  const dimensions = words.list(examined.map(label));
  const noCauseSentences = opposed
    ? [
        words.noCauseThisWay(dimensions),
        words.opposed(memberWithDimension(opposed), figures.change(opposed.contribution)),
      ]
    : suspected
      ? [
          words.suspected(memberWithDimension(suspected), figures.change(suspected.contribution)),
          causeDetailText(suspected, attribution),
        ]
      : [examined.length > 0 ? words.noCauseFound(dimensions) : words.noDimension];
  return [
    ...(request.kind === 'why' && request.assumed && isPremiseWrong(insight)
      ? [[words.wrongPremise(direction, request.assumed)]]
      : []),
    ...causes.flatMap((cause, index) => [
      causeSentences(cause),
      ...(drilled && index === 0 ? [causeSentences(drilled, cause)] : []),
    ]),
    ...(causes.length === 0 ? [noCauseSentences] : []),
    ...(daily ? [[words.perDay(perDay.days[1], perDay.days[0], daily)]] : []),
  ];
}

function shareOfChangeText(
  { contribution }: AttributionCause,
  { insight, words, direction }: AttributionContext,
): string {
  const share = new ExactDecimal(contribution).div(insight.change);
  const noun = words.nouns[insight.request.kind === 'compare' ? 'gap' : direction];
  if (!share.isFinite() || share.lte(0)) return words.offset;
  return share.gt(1) ? words.moreThanAll(noun) : words.shareOfTotal(formatPercent(share), noun);
}

function causeDetailText(cause: AttributionCause, attribution: AttributionContext): string {
  const { insight, words, figures } = attribution;
  const comparesGroups = insight.request.kind === 'compare';
  if (cause.effect === 'mix' && cause.size.before && cause.size.after) {
    const [before, after] = [formatPercent(cause.size.before), formatPercent(cause.size.after)];
    return comparesGroups ? words.shareComparison(after, before) : words.shareChange(before, after);
  }
  const [own, rest] = [relativeChangeText(cause, attribution), relativeChangeText(cause.rest, attribution)];
  if (own && rest) return comparesGroups ? words.gapVersusRest(own, rest) : words.changeVersusRest(own, rest);
  const [before, after] = [figures.value(cause.before), figures.value(cause.after)];
  return comparesGroups ? words.valueComparison(after, before) : words.valueChange(before, after);
}

function decompositionFields({ insight, words, common, figures, label }: AttributionContext): CardField[] {
  const { parts, effects, names, examined } = insight;
  const dimension = label(examined[0] ?? '');
  return [
    ...parts.map((part) => {
      const { value } = createMetricFormatter(names[part.metric] ?? {}, [part.before, part.after]);
      const move = `${value(part.before)} → ${value(part.after)}`;
      const remark = part.contribution
        ? `${words.contribution} ${figures.change(part.contribution)}`
        : formatChangeRate(part);
      const title = formatColumnLabel({ name: part.metric, names: names[part.metric]?.names }, common.language);
      return { label: title, text: remark ? common.withParentheses(move, remark) : move };
    }),
    ...(effects
      ? [
          { label: words.mixEffect(dimension), text: figures.change(effects.mix) },
          { label: words.rateEffect(dimension), text: figures.change(effects.rate) },
        ]
      : []),
  ];
}

function breakdownBlocks({
  insight,
  words,
  common,
  figures,
  sideLabels,
  label,
  name,
}: AttributionContext): CardBlock[] {
  const { steps, request, change, causes, names } = insight;
  const [dimension = ''] = insight.examined;
  const stepLabel = ({ kind, path }: AttributionStep): string => {
    const members = path.map(name).join(' · ');
    if (kind === 'member') return members;
    return kind === 'overlap' ? words.overlap : members ? words.restOf(members) : words.others;
  };
  const shortNumber = (cell: string): string => chartFigure(new ExactDecimal(cell), figures.style, common.language);
  const waterfallBar = (text: string, cell: string, faint: boolean): WaterfallBar => ({
    label: text,
    value: Number(cell),
    figure:
      figures.style.format === 'percent' ? figures.change(cell) : `${Number(cell) > 0 ? '+' : ''}${shortNumber(cell)}`,
    faint,
  });
  const title = words.waterfall(label(request.metric), label(dimension), request.kind === 'compare');
  const formatTotal = shortNumber(insight.before) === shortNumber(insight.after) ? figures.value : shortNumber;
  const spec = buildWaterfallSpec(
    title,
    `${sideLabels[0]} ${formatTotal(insight.before)} → ${sideLabels[1]} ${formatTotal(insight.after)}`,
    steps.map((step) => waterfallBar(stepLabel(step), step.contribution, causes.length > 0 && !step.standsOut)),
    waterfallBar(words.total, change, false),
  );
  const row = (text: string, { before, after }: BeforeAfter, contribution: string): string[] => [
    text,
    figures.value(before),
    figures.value(after),
    figures.change(contribution),
  ];
  return [
    { kind: 'chart', spec, alt: title },
    {
      kind: 'table',
      columns: [
        {
          label: formatColumnLabel({ name: dimension, names: names[dimension]?.names }, common.language),
          align: 'left',
        },
        ...[...sideLabels, words.contribution].map((text) => ({ label: text, align: 'right' as const })),
      ],
      rows: [...steps.map((step) => row(stepLabel(step), step, step.contribution)), row(words.total, insight, change)],
    },
  ];
}

/** The change of a percentage is given in percentage points. Any other change is given in percent. */
function relativeChangeText({ before, after }: BeforeAfter, { figures }: AttributionContext): string | undefined {
  if (figures.style.format !== 'percent') return formatChangeRate({ before, after });
  return before && after ? figures.change(new ExactDecimal(after).minus(before).toFixed()) : undefined;
}
