import { isPremiseWrong } from '../src/analysis/built-in/attribution/facts.js';
import { type Figures, figuresFor, percentText, rateText } from '../src/analysis/built-in/figures.js';
import type { Attribution, Cause, Member, Move, Step } from '../src/analysis/built-in/insight.js';
import { valueLabel as chartFigure } from '../src/charts/value-scale.js';
import { type Fall, waterfallSpec } from '../src/charts/waterfall.js';
import { type Language, labelIn } from '../src/language.js';
import { Exact } from '../src/results/exact.js';
import { columnText, valueLabel } from '../src/results/labels.js';
import type { Block, Field, HeadlineBlock } from './card.js';
import { type InsightWords, insightWords } from './wording/insight.js';
import { periodText } from './wording/period.js';
import { type ResultWords, resultWords } from './wording/result.js';

interface Voice {
  readonly insight: Attribution;
  readonly words: InsightWords;
  readonly common: ResultWords;
  readonly figures: Figures;
  /** The periods or the groups: before, then after. */
  readonly sides: readonly [string, string];
  readonly direction: 'up' | 'down' | 'flat';
  label(field: string): string;
  name(member: Member): string;
}

export function attributionBlocks(insight: Attribution, language: Language): { blocks: Block[]; summary: string } {
  const voice = voiceOf(insight, language);
  const { words, common } = voice;
  const headline = headlineOf(voice);
  const paragraphs = paragraphsOf(voice);
  const fields = fieldsOf(voice);
  const blocks: Block[] = [
    headline,
    ...paragraphs.map((sentences): Block => ({ kind: 'text', text: words.sentences(sentences) })),
    ...(fields.length > 0 ? [{ kind: 'fields', fields } as const] : []),
    ...(insight.steps.length > 0 ? splitBlocks(voice) : []),
  ];
  const figure = common.pair(headline.label, common.aside(headline.value, headline.change?.text ?? ''));
  return {
    blocks,
    summary: figure + common.separator + words.sentences(paragraphs.slice(0, 2).flatMap((each) => each.slice(0, 1))),
  };
}

function voiceOf(insight: Attribution, language: Language): Voice {
  const { request, names } = insight;
  const common = resultWords[language];
  const name = ({ dimension, value }: Member): string =>
    value === null ? common.none : valueLabel(value, names[dimension], language).trim() || common.empty;
  const side = (index: 0 | 1): string =>
    request.kind === 'compare'
      ? name({ dimension: request.dimension, value: String(request.groups[1 - index]) })
      : periodText((index === 0 ? insight.previous : insight.period) ?? request.period, language);
  const sign = new Exact(insight.change).comparedTo(0);
  return {
    insight,
    words: insightWords[language],
    common,
    figures: figuresFor(insight.measure, [insight.before, insight.after], common.points),
    sides: [side(0), side(1)],
    direction: sign === 0 ? 'flat' : sign > 0 ? 'up' : 'down',
    label: (field) => labelIn(names[field]?.names ?? [field], language),
    name,
  };
}

function headlineOf(voice: Voice): HeadlineBlock {
  const { insight, words, common, figures, sides, direction } = voice;
  const size = sizeOf(insight, voice) ?? figures.change(insight.change);
  const before = figures.value(insight.before);
  const text = insight.request.kind === 'compare' ? words.versus(size, sides[0], before) : common.from(size, before);
  return {
    kind: 'headline',
    label: `${columnText(insight.measure, common.language)} · ${sides[1]}`,
    value: figures.value(insight.after),
    change: { text: direction === 'flat' ? common.unchanged : text, direction },
  };
}

function paragraphsOf(voice: Voice): string[][] {
  const { insight, words, common, figures, direction, label, name } = voice;
  const { request, causes, drilled, examined, perDay } = insight;
  const titled = (cause: Cause): string => common.aside(name(cause), label(cause.dimension));
  const told = (cause: Cause, parent?: Cause): string[] => {
    const [amount, part] = [figures.change(cause.contribution), partOf(cause, voice)];
    const opening = parent
      ? words.within(name(parent), titled(cause), amount, part)
      : words.standsOut(titled(cause), amount, part);
    return [opening, detailOf(cause, voice)];
  };
  const daily = perDay && rateText(perDay);
  const nothing = examined.length > 0 ? words.nothing(words.list(examined.map(label))) : words.noDimension;
  return [
    ...(request.kind === 'why' && request.assumed && isPremiseWrong(insight)
      ? [[words.premise(direction, request.assumed)]]
      : []),
    ...causes.flatMap((cause, index) => [told(cause), ...(drilled && index === 0 ? [told(drilled, cause)] : [])]),
    ...(causes.length === 0 ? [[nothing]] : []),
    ...(daily ? [[words.perDay(perDay.days[1], perDay.days[0], daily)]] : []),
  ];
}

function partOf({ contribution }: Cause, { insight, words, direction }: Voice): string {
  const share = new Exact(contribution).div(insight.change);
  const noun = words.nouns[insight.request.kind === 'compare' ? 'gap' : direction];
  if (!share.isFinite() || share.lte(0)) return words.offset;
  return share.gt(1) ? words.moreThanAll(noun) : words.part(percentText(share), noun);
}

function detailOf(cause: Cause, voice: Voice): string {
  const { insight, words, figures } = voice;
  const groups = insight.request.kind === 'compare';
  if (cause.effect === 'mix' && cause.size.before && cause.size.after) {
    const [before, after] = [percentText(cause.size.before), percentText(cause.size.after)];
    return groups ? words.shareIs(after, before) : words.shareWent(before, after);
  }
  const [own, rest] = [sizeOf(cause, voice), sizeOf(cause.rest, voice)];
  if (own && rest) return groups ? words.differs(own, rest) : words.moved(own, rest);
  const [before, after] = [figures.value(cause.before), figures.value(cause.after)];
  return groups ? words.is(after, before) : words.went(before, after);
}

function fieldsOf({ insight, words, common, figures, label }: Voice): Field[] {
  const { parts, effects, names, examined } = insight;
  const dimension = label(examined[0] ?? '');
  return [
    ...parts.map((part) => {
      const { value } = figuresFor(names[part.metric] ?? {}, [part.before, part.after]);
      const move = `${value(part.before)} → ${value(part.after)}`;
      const remark = part.contribution ? `${words.contribution} ${figures.change(part.contribution)}` : rateText(part);
      const title = columnText({ name: part.metric, names: names[part.metric]?.names }, common.language);
      return { label: title, text: remark ? common.aside(move, remark) : move };
    }),
    ...(effects
      ? [
          { label: words.mix(dimension), text: figures.change(effects.mix) },
          { label: words.rate(dimension), text: figures.change(effects.rate) },
        ]
      : []),
  ];
}

function splitBlocks({ insight, words, common, figures, sides, label, name }: Voice): Block[] {
  const { steps, request, change, causes, names } = insight;
  const [dimension = ''] = insight.examined;
  const nameOf = ({ kind, path }: Step): string => {
    const members = path.map(name).join(' · ');
    if (kind === 'member') return members;
    return kind === 'overlap' ? words.overlap : members ? words.restOf(members) : words.others;
  };
  const short = (cell: string): string => chartFigure(new Exact(cell), figures.style, common.language);
  const fall = (text: string, cell: string, faint: boolean): Fall => ({
    label: text,
    value: Number(cell),
    figure: figures.style.format === 'percent' ? figures.change(cell) : `${Number(cell) > 0 ? '+' : ''}${short(cell)}`,
    faint,
  });
  const title = words.waterfall(label(request.metric), label(dimension), request.kind === 'compare');
  const total = short(insight.before) === short(insight.after) ? figures.value : short;
  const spec = waterfallSpec(
    title,
    `${sides[0]} ${total(insight.before)} → ${sides[1]} ${total(insight.after)}`,
    steps.map((step) => fall(nameOf(step), step.contribution, causes.length > 0 && !step.standsOut)),
    fall(words.total, change, false),
  );
  const row = (text: string, { before, after }: Move, contribution: string): string[] => [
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
        { label: columnText({ name: dimension, names: names[dimension]?.names }, common.language), align: 'left' },
        ...[...sides, words.contribution].map((text) => ({ label: text, align: 'right' as const })),
      ],
      rows: [...steps.map((step) => row(nameOf(step), step, step.contribution)), row(words.total, insight, change)],
    },
  ];
}

/** A percentage moves by points, and anything else by a percentage. */
function sizeOf({ before, after }: Move, { figures }: Voice): string | undefined {
  if (figures.style.format !== 'percent') return rateText({ before, after });
  return before && after ? figures.change(new Exact(after).minus(before).toFixed()) : undefined;
}
