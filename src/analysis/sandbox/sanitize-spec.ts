import type { Config, TopLevelSpec } from 'vega-lite';
import { Problem } from '../../base/problem.js';
import { chartColours, chartTheme, chartWidth, seriesColour, smallFontSize } from '../../charts/theme.js';
import { parseWallClockTime } from '../../text/periods/wall-clock-time.js';
import {
  maxMarks,
  plottableNumber,
  pythonChartSpecSchema,
  type SpecChannel,
  type SpecView,
  shortenLabel,
} from './spec-schema.js';

type SpecDataRow = Record<string, unknown>;
interface SanitizedLayer {
  readonly data: { readonly values: SpecDataRow[] };
  readonly mark: NonNullable<SpecView['mark']>;
  readonly encoding: Record<string, SpecChannel & { legend?: { labelExpr?: string } | null }>;
}

const maxCategories = 100;
const maxSeries = 24;
const maxCategoryLength = 500;
const height = 220;
/** Only labels are shortened: categories that begin alike would otherwise be drawn as one. */
const labelExpr = 'truncate(datum.label, 16)';

const config: Config = {
  ...chartTheme,
  // Our own charts place each label themselves; these are left to Vega.
  axis: { ...chartTheme.axis, labelOverlap: 'greedy', labelSeparation: 6 },
  axisDiscrete: { labelExpr },
  axisYQuantitative: { grid: true, tickCount: 5 },
  legend: {
    orient: 'bottom',
    columns: 3,
    labelColor: chartColours.soft,
    titleColor: chartColours.soft,
    titleFontWeight: 400,
    labelFontSize: smallFontSize,
  },
  mark: { color: seriesColour(0) },
};

/**
 * Builds a new spec from what is allowed in one from Python. Fields are renamed after their channels, because
 * Vega-Lite writes their names into expressions. A refusal quotes nothing from the spec, whose keys may be cells.
 */
export function sanitizeSpec(given: unknown): TopLevelSpec {
  const parsed = pythonChartSpecSchema.safeParse(given);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    rejectSpec(
      issue?.path.join('.') || 'spec',
      issue?.code === 'unrecognized_keys' ? 'Unknown key' : `${issue?.message}`,
    );
  }
  const { title, layer, resolve, ...top } = parsed.data;
  const layers = (layer ?? [top]).map((view) =>
    sanitizeLayer({ ...view, data: view.data ?? top.data, encoding: mergedEncoding(top, view) }),
  );
  if (layers.reduce((sum, one) => sum + countMarks(one), 0) > maxMarks * 2)
    rejectSpec('data', 'There is too much to draw');
  const slots = Math.max(...layers.map((one) => (isDiscrete(one.encoding.y) ? countDistinct(one, ['y']) : 0)));
  const size = { width: chartWidth - 60, height: Math.min(Math.max(height, slots * 20), 800) };
  const range = { category: Array.from({ length: 7 }, (_, i) => seriesColour(i)) };
  const fewSeries = layers.every((one) => countDistinct(one, ['color']) <= range.category.length);
  const spec = { title: title ?? undefined, ...size, layer: layers, resolve };
  // The JSON round trip removes undefined values, because Vega-Lite treats such keys as set.
  return JSON.parse(
    JSON.stringify({
      ...spec,
      config: { ...config, range: fewSeries ? range : { category: { scheme: 'tableau20' } } },
    }),
  );
}

function mergedEncoding(top: SpecView, view: SpecView): SpecView['encoding'] {
  const own = Object.entries(view.encoding ?? {}).map(([name, channel]) => {
    const constant = channel?.datum !== undefined || channel?.value !== undefined;
    return [name, constant ? channel : { ...top.encoding?.[name], ...channel }];
  });
  return { ...top.encoding, ...Object.fromEntries(own) };
}

function sanitizeLayer({ data, mark, encoding = {} }: SpecView): SanitizedLayer {
  if (!mark) rejectSpec('mark', 'It is missing');
  if (!data) rejectSpec('data', 'Pass the data as a dataframe');
  const values: SpecDataRow[] = data.values.map(() => ({}));
  const copy = (field: string, name: string, type: SpecChannel['type']): void => {
    if (!data.values.some((row) => Object.hasOwn(row, field)))
      rejectSpec(`encoding.${name}`, 'The data lacks its field');
    for (const [i, row] of values.entries()) row[name] = sanitizeCell(data.values[i]?.[field], type, name);
  };

  const channels: SanitizedLayer['encoding'] = {};
  for (const [name, channel = {}] of Object.entries(encoding)) {
    const { field, sort, aggregate, axis, scale, datum, value } = channel;
    if (field === undefined && aggregate !== 'count') {
      if (datum !== undefined || value !== undefined) channels[name] = datum === undefined ? { value } : { datum };
      continue;
    }
    if (channel.bin && (aggregate || channel.timeUnit))
      rejectSpec(`encoding.${name}`, 'A bin goes with no aggregate or timeUnit');
    const type = inferChannelType(channel, data.values, encoding[name.replace(/2$/, '')]);
    const counted = aggregate === 'count' || aggregate === 'distinct';
    const kept = channel.timeUnit ? 'temporal' : counted ? 'nominal' : channel.bin || aggregate ? 'quantitative' : type;
    if (field !== undefined) copy(field, name, kept);
    const by = sort && typeof sort === 'object' && 'field' in sort ? sort : undefined;
    if (by) copy(by.field, `${name}Sort`, inferChannelType(by, data.values));
    const days = kept === 'temporal' && values.every((row) => /^null$|T00:00:00$/.test(`${row[name]}`));
    channels[name] = {
      ...channel,
      ...{ type, datum: undefined, value: undefined },
      field: field === undefined ? undefined : name,
      title: channel.title === undefined ? field && shortenLabel(field) : channel.title,
      legend: channel.legend === null ? null : { ...channel.legend, labelExpr },
      axis: axis === null ? null : { ...axis, format: axis?.format ?? channel.format ?? dateFormat(channel, days) },
      sort: by ? { ...by, field: `${name}Sort` } : sort,
      scale: name === 'color' ? scale : { ...scale, scheme: undefined },
    };
  }
  return { data: { values }, mark, encoding: channels };
}

/** Vega-Lite would take a field with no type for a category, even a column of amounts. */
function inferChannelType(
  channel: SpecChannel,
  rows: readonly SpecDataRow[],
  primary?: SpecChannel,
): SpecChannel['type'] {
  const { type = primary?.type, field = '', aggregate, timeUnit } = channel;
  if (type) return type;
  if (timeUnit) return 'temporal';
  const cells = rows.map((row) => row[field]).filter((cell) => cell !== null && cell !== undefined);
  if (aggregate || cells.every((cell) => typeof cell === 'number')) return 'quantitative';
  return cells.every((cell) => /^\d{4}-\d\d-\d\d/.test(`${cell}`)) ? 'temporal' : 'nominal';
}

/** Vega's own labels name the months in English. */
function dateFormat({ timeUnit }: SpecChannel, days: boolean): string | undefined {
  if (!timeUnit) return days ? '%Y-%m-%d' : undefined;
  return { month: '%m', yearmonth: '%Y-%m', monthdate: '%m-%d', yearmonthdate: '%Y-%m-%d' }[timeUnit];
}

function sanitizeCell(cell: unknown, type: SpecChannel['type'], name: string): unknown {
  if (cell === null || cell === undefined) return null;
  if (typeof cell === 'object') rejectSpec(`encoding.${name}`, 'Its field holds lists or objects');
  if (type === 'temporal') {
    const ms =
      parseWallClockTime(String(cell))?.ms ?? rejectSpec(`encoding.${name}`, 'Its field holds a value that is no date');
    // Without a time zone, the value is parsed and formatted in the same zone, so the date does not shift.
    return new Date(ms).toISOString().slice(0, 19);
  }
  if (type !== 'quantitative') {
    if (typeof cell !== 'string') return cell;
    if (name === 'text') return shortenLabel(cell);
    if (cell.length > maxCategoryLength) rejectSpec(`encoding.${name}`, 'Its field holds too long a text');
    // A control character would break the SVG.
    return cell.replace(/\p{C}/gu, ' ');
  }
  return (
    plottableNumber.safeParse(Number(cell)).data ??
    rejectSpec(`encoding.${name}`, 'Its field holds no number below 1e21')
  );
}

/** Vega fills each gap of a stacked area, so that series and slots multiply. */
function countMarks(layer: SanitizedLayer): number {
  const { mark, encoding, data } = layer;
  const names = Object.keys(encoding);
  const isPath = mark.type === 'line' || mark.type === 'area';
  for (const name of names.filter((one) => /^[xy]$/.test(one) && isDiscrete(encoding[one])))
    if (countDistinct(layer, [name]) > maxCategories)
      rejectSpec(`encoding.${name}`, `It has over ${maxCategories} categories`);
  const grouping = names.filter((name) => !/^([xy]2?|text|order)$/.test(name) && !encoding[name]?.aggregate);
  const series = countDistinct(
    layer,
    grouping.filter((name) => isPath || isDiscrete(encoding[name])),
  );
  if (series > maxSeries) rejectSpec('encoding', `It has over ${maxSeries} series`);
  const along = isPath ? Math.max(countDistinct(layer, ['x']), 1) : 0;
  const stacked = mark.type === 'area' || encoding.x?.stack || encoding.y?.stack;
  // A stack may run along either axis; along y it could be as long as the data.
  const slots = encoding.x?.type === 'quantitative' ? Math.max(along, countDistinct(layer, ['y'])) : along;
  return Math.max(data.values.length, isPath && stacked ? series * slots : 0);
}

function isDiscrete(channel: SpecChannel | undefined): boolean {
  return (channel?.type === 'nominal' || channel?.type === 'ordinal') && !channel.bin && !channel.timeUnit;
}

function countDistinct({ data }: SanitizedLayer, names: readonly string[]): number {
  return new Set(data.values.map((row) => JSON.stringify(names.map((name) => row[name])))).size;
}

function rejectSpec(place: string, why: string): never {
  throw new Problem('chart_spec_invalid', { place, issue: why });
}
