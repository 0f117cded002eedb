import { formatPercent } from '../../src/analysis/built-in/metric-formatter.js';
import { formatNumber } from '../../src/results/format/format-number.js';
import { formatColumnLabel, formatResultCell, formatRowLabel } from '../../src/results/format/labels.js';
import { numericCellValue, type ResultRow, type ResultShape } from '../../src/results/result-shape.js';
import {
  computeTargetProgress,
  findTargetColumns,
  type TargetColumns,
  type TargetProgress,
} from '../../src/results/target-progress.js';
import type { ExactDecimal } from '../../src/text/exact-decimal.js';
import { pickLabel } from '../../src/text/language.js';
import type { CardBlock, CardField } from '../card.js';
import { type TargetGapKind, type TargetStatus, targetWords } from '../wording/queries/target.js';
import type { ResultWords } from '../wording/result.js';

interface TargetHeadline {
  readonly label: string;
  readonly value: string;
  readonly text?: string;
  readonly fields: readonly CardField[];
}

const maxNamedRows = 5;

/** The headline of a result that has targets. Undefined for any other. */
export function targetHeadlineBlocks(
  shape: ResultShape,
  common: ResultWords,
): { blocks: CardBlock[]; summary: string } | undefined {
  const [first, ...others] = findTargetColumns(shape);
  if (!first) return undefined;
  const { label, value, text, fields } = buildHeadline(shape, first, common);
  const more = shape.measures.flatMap((measure): CardField[] => {
    const columns = others.find((each) => each.measure === measure);
    if (!columns && (measure === first.measure || shape.rows.length !== 1)) return [];
    const other = columns && buildHeadline(shape, columns, common);
    return other
      ? [{ label: other.label, text: other.value }]
      : [
          {
            label: formatColumnLabel(measure, common.language),
            text: formatResultCell(shape.rows[0]?.[measure.index], measure, common),
          },
        ];
  });
  const shown = [...fields, ...more];
  const blocks: CardBlock[] = [{ kind: 'headline', label, value }];
  if (text) blocks.push({ kind: 'text', text });
  if (shown.length > 0) blocks.push({ kind: 'fields', fields: shown });
  const lines = [
    common.labelValue(label, value),
    text,
    ...shown.map((each) => common.labelValue(each.label, each.text)),
  ];
  return { blocks, summary: lines.filter(Boolean).join(common.separator) };
}

/** A phone shows only the first columns of a table, and the attainment matters most. */
export function withAttainmentFirst(shape: ResultShape): ResultShape {
  const place = ({ role, derived }: ResultShape['columns'][number]): number =>
    role !== 'measure' ? 0 : derived?.kind === 'attainment' ? 1 : 2;
  return { ...shape, columns: shape.columns.toSorted((a, b) => place(a) - place(b)) };
}

export function targetStatus({ isMet, pace }: TargetProgress, { lowerIsBetter, days }: TargetColumns): TargetStatus {
  if (lowerIsBetter) return !isMet ? 'over' : pace?.isOnTrack === false ? 'too_fast' : 'within';
  if (isMet) return 'met';
  if (pace?.isOnTrack !== undefined) return pace.isOnTrack ? 'on_track' : 'behind';
  return days ? 'short' : 'missed';
}

function buildHeadline(shape: ResultShape, columns: TargetColumns, common: ResultWords): TargetHeadline {
  const isGrouped = shape.columns.some(({ role }) => role !== 'measure');
  if (isGrouped && (columns.only || (!shape.hasAllRows && shape.rows.length !== 1)))
    return chosenRowsHeadline(shape, columns, common);
  const words = targetWords[common.language];
  const name = formatColumnLabel(columns.measure, common.language);
  const hasTarget = (row: ResultRow): boolean => numericCellValue(row, columns.target) !== null;
  // In a series, the buckets that are not over would lower the attainment, and those with no target would raise it.
  const counted =
    shape.time && shape.rows.length > 1
      ? shape.rows.filter((row) => hasTarget(row) && shape.incomplete(row) !== 'unfinished')
      : shape.rows;
  const progress = computeTargetProgress(counted, columns);
  const last = shape.time && counted.length < shape.rows.length && counted.at(-1);
  const scope =
    shape.rows.length === 1
      ? formatRowLabel(shape.rows[0] ?? [], shape.keys, common)
      : last && shape.time && words.through(formatResultCell(last[shape.time.index], shape.time, common));
  const labelled = (label: string): string => [label, scope].filter(Boolean).join(' · ');
  if (!progress && shape.rows.length > 1 && shape.rows.some(hasTarget))
    return chosenRowsHeadline(shape, columns, common);
  if (!progress) {
    const actual =
      shape.rows.length === 1 && formatResultCell(shape.rows[0]?.[columns.measure.index], columns.measure, common);
    const unset = shape.rows.some(hasTarget) ? undefined : words.noTarget;
    return { label: labelled(name), value: actual || common.noValue, text: unset, fields: [] };
  }

  const amount = (value: ExactDecimal): string => formatNumber(value, columns.measure);
  const status = words.statuses[targetStatus(progress, columns)];
  const gap = { label: words.gaps[gapKind(progress, columns)], text: amount(progress.gap.abs()) };
  const attainment = progress.attainment && { label: words.attainment(name), text: formatPercent(progress.attainment) };
  const lead =
    columns.focus === 'pace'
      ? { label: name, text: status }
      : columns.focus === 'gap' || !attainment
        ? { ...gap, label: `${name} · ${gap.label}` }
        : attainment;
  const untargeted = counted.filter((row) => !hasTarget(row)).length;
  const { days } = columns;
  const { pace } = progress;
  const fields = [
    { label: words.actual, text: amount(progress.actual) },
    { label: common.derived.target, text: amount(progress.target) },
    attainment && lead !== attainment && { ...attainment, label: common.derived.attainment },
    lead.text !== gap.text && gap,
    days && {
      label: words.timeGone,
      text: common.withParentheses(formatPercent(days.gone / days.total), words.days(days.gone, days.total)),
    },
    days &&
      pace?.needed.gt(0) && {
        label: words.paceLabel(columns.lowerIsBetter),
        text: words.pace(amount(pace.needed), days.total - days.gone, pace.soFar && amount(pace.soFar)),
      },
  ];
  const remarks = [
    lead.text !== status && (counted.length > 1 ? words.overall(status) : status),
    counted.length > 1 && metCountText(counted, columns, common),
    untargeted > 0 && words.withoutTarget(untargeted),
  ];
  return {
    label: labelled(lead.label),
    value: lead.text,
    text: remarks.filter(Boolean).join(common.separator),
    fields: fields.filter((field) => typeof field === 'object'),
  };
}

/** The rows were picked, as those who missed are, so they are the answer and no total is. */
function chosenRowsHeadline(shape: ResultShape, columns: TargetColumns, common: ResultWords): TargetHeadline {
  const words = targetWords[common.language];
  const { days, only, measure } = columns;
  const groupings = shape.columns.filter(({ role }) => role !== 'measure');
  const named = shape.rows.slice(0, maxNamedRows).map((row) => {
    const progress = computeTargetProgress([row], columns);
    const figure =
      progress &&
      (columns.focus === 'gap' || !progress.attainment
        ? `${words.gaps[gapKind(progress, columns)]} ${formatNumber(progress.gap.abs(), measure)}`
        : formatPercent(progress.attainment));
    const label = formatRowLabel(row, groupings, common);
    return figure ? common.withParentheses(label, figure) : label;
  });
  const count = shape.rows.length;
  const [grouping, second] = groupings;
  const noun =
    grouping && !second && !grouping.grain ? pickLabel(grouping.names ?? [grouping.name], common.language) : undefined;
  const name = formatColumnLabel(measure, common.language);
  return {
    label: only ? `${name} · ${words.statuses[askedStatus(columns)]}` : words.attainment(name),
    value:
      count === 0
        ? words.none
        : count === 1
          ? named.join('')
          : words.count(`${count}${shape.truncated ? '+' : ''}`, noun),
    text:
      count > 1
        ? [...named, ...(count > named.length ? [words.andMore(count - named.length)] : [])].join(common.separator)
        : undefined,
    fields: days ? [{ label: words.timeGone, text: formatPercent(days.gone / days.total) }] : [],
  };
}

function metCountText(rows: readonly ResultRow[], columns: TargetColumns, common: ResultWords): string {
  const words = targetWords[common.language];
  const judged = rows.flatMap((row) => computeTargetProgress([row], columns) ?? []);
  const isPaced = judged.some(({ pace }) => pace?.isOnTrack !== undefined);
  const good = judged.filter(({ isMet, pace }) => pace?.isOnTrack ?? isMet).length;
  const label = words.statuses[askedStatus({ ...columns, only: isPaced ? 'on_track' : 'met' })];
  return common.labelValue(label, words.countOf(good, judged.length));
}

function askedStatus({ only, lowerIsBetter, isPaced, days }: TargetColumns): TargetStatus {
  if (isPaced && only === 'on_track') return 'on_track';
  if (isPaced && only === 'behind') return lowerIsBetter ? 'too_fast' : 'behind';
  if (only === 'met' || only === 'on_track') return lowerIsBetter ? 'within' : 'met';
  return lowerIsBetter ? 'over' : days ? 'short' : 'missed';
}

function gapKind({ isMet }: TargetProgress, { lowerIsBetter }: TargetColumns): TargetGapKind {
  return lowerIsBetter ? (isMet ? 'within' : 'over') : isMet ? 'beyond' : 'short';
}
