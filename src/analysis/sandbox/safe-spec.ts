import type { Config, TopLevelSpec } from 'vega-lite';
import { chartWidth, colourOf, ink, smallFontSize, theme } from '../../charts/theme.js';
import { Problem } from '../../problem.js';
import { momentOf } from '../../results/moment.js';
import { type Channel, maxMarks, plottable, shortened, specSchema, type View } from './spec-schema.js';

type Row = Record<string, unknown>;
interface Layer {
  readonly data: { readonly values: Row[] };
  readonly mark: NonNullable<View['mark']>;
  readonly encoding: Record<string, Channel & { legend?: { labelExpr?: string } | null }>;
}

const maxSlots = 100;
const maxSeries = 24;
const maxCategory = 500;
const height = 220;
/** Only labels are shortened: categories that begin alike would otherwise be drawn as one. */
const labelExpr = 'truncate(datum.label, 16)';

const config: Config = {
  ...theme,
  // Our own charts place each label themselves; these are left to Vega.
  axis: { ...theme.axis, labelOverlap: 'greedy', labelSeparation: 6 },
  axisDiscrete: { labelExpr },
  axisYQuantitative: { grid: true, tickCount: 5 },
  legend: {
    orient: 'bottom',
    columns: 3,
    labelColor: ink.soft,
    titleColor: ink.soft,
    titleFontWeight: 400,
    labelFontSize: smallFontSize,
  },
  mark: { color: colourOf(0) },
};

/**
 * Builds a new spec from what is allowed in one from Python. Fields are renamed after their channels, because
 * Vega-Lite writes their names into expressions. A refusal quotes nothing from the spec, whose keys may be cells.
 */
export function safeSpec(given: unknown): TopLevelSpec {
  const parsed = specSchema.safeParse(given);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    refuse(issue?.path.join('.') || 'spec', issue?.code === 'unrecognized_keys' ? 'Unknown key' : `${issue?.message}`);
  }
  const { title, layer, resolve, ...top } = parsed.data;
  const layers = (layer ?? [top]).map((view) =>
    layerOf({ ...view, data: view.data ?? top.data, encoding: mergedEncoding(top, view) }),
  );
  if (layers.reduce((sum, one) => sum + marksIn(one), 0) > maxMarks * 2) refuse('data', 'There is too much to draw');
  const slots = Math.max(...layers.map((one) => (isDiscrete(one.encoding.y) ? distinct(one, ['y']) : 0)));
  const size = { width: chartWidth - 60, height: Math.min(Math.max(height, slots * 20), 800) };
  const range = { category: Array.from({ length: 7 }, (_, i) => colourOf(i)) };
  const fewSeries = layers.every((one) => distinct(one, ['color']) <= range.category.length);
  const spec = { title: title ?? undefined, ...size, layer: layers, resolve };
  // Through JSON, since Vega-Lite takes a key that holds undefined for one that is set.
  return JSON.parse(
    JSON.stringify({
      ...spec,
      config: { ...config, range: fewSeries ? range : { category: { scheme: 'tableau20' } } },
    }),
  );
}

function mergedEncoding(top: View, view: View): View['encoding'] {
  const own = Object.entries(view.encoding ?? {}).map(([name, channel]) => {
    const constant = channel?.datum !== undefined || channel?.value !== undefined;
    return [name, constant ? channel : { ...top.encoding?.[name], ...channel }];
  });
  return { ...top.encoding, ...Object.fromEntries(own) };
}

function layerOf({ data, mark, encoding = {} }: View): Layer {
  if (!mark) refuse('mark', 'It is missing');
  if (!data) refuse('data', 'Pass the data as a dataframe');
  const values: Row[] = data.values.map(() => ({}));
  const copy = (field: string, name: string, type: Channel['type']): void => {
    if (!data.values.some((row) => Object.hasOwn(row, field))) refuse(`encoding.${name}`, 'The data lacks its field');
    for (const [i, row] of values.entries()) row[name] = cellOf(data.values[i]?.[field], type, name);
  };

  const channels: Layer['encoding'] = {};
  for (const [name, channel = {}] of Object.entries(encoding)) {
    const { field, sort, aggregate, axis, scale, datum, value } = channel;
    if (field === undefined && aggregate !== 'count') {
      if (datum !== undefined || value !== undefined) channels[name] = datum === undefined ? { value } : { datum };
      continue;
    }
    if (channel.bin && (aggregate || channel.timeUnit))
      refuse(`encoding.${name}`, 'A bin goes with no aggregate or timeUnit');
    const type = typeOf(channel, data.values, encoding[name.replace(/2$/, '')]);
    const counted = aggregate === 'count' || aggregate === 'distinct';
    const kept = channel.timeUnit ? 'temporal' : counted ? 'nominal' : channel.bin || aggregate ? 'quantitative' : type;
    if (field !== undefined) copy(field, name, kept);
    const by = sort && typeof sort === 'object' && 'field' in sort ? sort : undefined;
    if (by) copy(by.field, `${name}Sort`, typeOf(by, data.values));
    const days = kept === 'temporal' && values.every((row) => /^null$|T00:00:00$/.test(`${row[name]}`));
    channels[name] = {
      ...channel,
      ...{ type, datum: undefined, value: undefined },
      field: field === undefined ? undefined : name,
      title: channel.title === undefined ? field && shortened(field) : channel.title,
      legend: channel.legend === null ? null : { ...channel.legend, labelExpr },
      axis: axis === null ? null : { ...axis, format: axis?.format ?? channel.format ?? dateFormat(channel, days) },
      sort: by ? { ...by, field: `${name}Sort` } : sort,
      scale: name === 'color' ? scale : { ...scale, scheme: undefined },
    };
  }
  return { data: { values }, mark, encoding: channels };
}

/** Vega-Lite would take a field with no type for a category, even a column of amounts. */
function typeOf(channel: Channel, rows: readonly Row[], primary?: Channel): Channel['type'] {
  const { type = primary?.type, field = '', aggregate, timeUnit } = channel;
  if (type) return type;
  if (timeUnit) return 'temporal';
  const cells = rows.map((row) => row[field]).filter((cell) => cell !== null && cell !== undefined);
  if (aggregate || cells.every((cell) => typeof cell === 'number')) return 'quantitative';
  return cells.every((cell) => /^\d{4}-\d\d-\d\d/.test(`${cell}`)) ? 'temporal' : 'nominal';
}

/** Vega's own labels name the months in English. */
function dateFormat({ timeUnit }: Channel, days: boolean): string | undefined {
  if (!timeUnit) return days ? '%Y-%m-%d' : undefined;
  return { month: '%m', yearmonth: '%Y-%m', monthdate: '%m-%d', yearmonthdate: '%Y-%m-%d' }[timeUnit];
}

function cellOf(cell: unknown, type: Channel['type'], name: string): unknown {
  if (cell === null || cell === undefined) return null;
  if (typeof cell === 'object') refuse(`encoding.${name}`, 'Its field holds lists or objects');
  if (type === 'temporal') {
    const ms = momentOf(String(cell))?.ms ?? refuse(`encoding.${name}`, 'Its field holds a value that is no date');
    // With no zone it is read and written on the same clock, so a day stays that day.
    return new Date(ms).toISOString().slice(0, 19);
  }
  if (type !== 'quantitative') {
    if (typeof cell !== 'string') return cell;
    if (name === 'text') return shortened(cell);
    if (cell.length > maxCategory) refuse(`encoding.${name}`, 'Its field holds too long a text');
    // A control character would break the SVG.
    return cell.replace(/\p{C}/gu, ' ');
  }
  return plottable.safeParse(Number(cell)).data ?? refuse(`encoding.${name}`, 'Its field holds no number below 1e21');
}

/** Vega fills each gap of a stacked area, so that series and slots multiply. */
function marksIn(layer: Layer): number {
  const { mark, encoding, data } = layer;
  const names = Object.keys(encoding);
  const isPath = mark.type === 'line' || mark.type === 'area';
  for (const name of names.filter((one) => /^[xy]$/.test(one) && isDiscrete(encoding[one])))
    if (distinct(layer, [name]) > maxSlots) refuse(`encoding.${name}`, `It has over ${maxSlots} categories`);
  const grouping = names.filter((name) => !/^([xy]2?|text|order)$/.test(name) && !encoding[name]?.aggregate);
  const series = distinct(
    layer,
    grouping.filter((name) => isPath || isDiscrete(encoding[name])),
  );
  if (series > maxSeries) refuse('encoding', `It has over ${maxSeries} series`);
  const along = isPath ? Math.max(distinct(layer, ['x']), 1) : 0;
  const stacked = mark.type === 'area' || encoding.x?.stack || encoding.y?.stack;
  // A stack may run along either axis; along y it could be as long as the data.
  const slots = encoding.x?.type === 'quantitative' ? Math.max(along, distinct(layer, ['y'])) : along;
  return Math.max(data.values.length, isPath && stacked ? series * slots : 0);
}

function isDiscrete(channel: Channel | undefined): boolean {
  return (channel?.type === 'nominal' || channel?.type === 'ordinal') && !channel.bin && !channel.timeUnit;
}

function distinct({ data }: Layer, names: readonly string[]): number {
  return new Set(data.values.map((row) => JSON.stringify(names.map((name) => row[name])))).size;
}

function refuse(place: string, why: string): never {
  throw new Problem('python_failed', `In a chart, at ${place}: ${why}.`);
}
