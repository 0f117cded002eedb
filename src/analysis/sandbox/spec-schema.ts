import { z } from 'zod';
import { sanitizeChartText, truncateToWidth } from '../../charts/layout/text-fit.js';
import { chartWidth } from '../../charts/theme.js';

// The part of Vega-Lite that Python may use. A key that only styles is dropped if it is not listed;
// one that would change what the chart says is refused. Nothing here can hold an expression or an address.

export const maxMarks = 5000;

/** The image grows to hold its longest text. */
export const shortenLabel = (text: string): string => truncateToWidth(sanitizeChartText(text), chartWidth);
const label = z.string().transform(shortenLabel);
const colour = z.string().regex(/^(#[\da-f]{3,8}|[a-z]{3,20})$/i);
const upTo = (max: number): z.ZodNumber => z.number().min(0).max(max);
/** Vega's search for a bin width never ends on a span too small to divide, and one too large has no ticks. */
export const plottableNumber = z
  .number()
  .min(-1e21)
  .max(1e21)
  .transform((value) => (Math.abs(value) < 1e-21 ? 0 : value));
const cosmetic = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined as never);
const forbiddenKey = (why: string): z.ZodOptional<z.ZodNever> => z.never(why).optional();
const noTransforms = forbiddenKey('This is not allowed; shape the data in pandas');

/** No width and one digit of precision, since d3 pads to any length that it is asked for. */
const format = cosmetic(z.string().regex(/^(\+?\$?,?(\.\d)?~?[dfs%]?|(%[YymdbBaHM][-/: 年月日]?){1,6})$/));
const title = cosmetic(z.union([label, z.object({ text: label }).transform(({ text }) => text)]).nullable());
const aggregate = z.enum(['count', 'distinct', 'sum', 'mean', 'average', 'median', 'min', 'max']);
const order = z.enum(['ascending', 'descending']);
const markType = z.enum('bar line area point circle square tick rect rule text arc boxplot'.split(' '));
const schemes =
  'blues greens oranges reds purples greys viridis redblue redyellowgreen blueorange tableau10 category10';
const timeUnits = 'year quarter month date day hours yearquarter yearmonth yearmonthdate monthdate';

const mark = z.object({
  type: markType,
  color: cosmetic(colour),
  opacity: cosmetic(upTo(1)),
  size: cosmetic(upTo(60)),
  strokeWidth: cosmetic(upTo(8)),
  strokeDash: cosmetic(z.array(z.int().min(2).max(20)).max(4)),
  point: cosmetic(z.boolean()),
  filled: cosmetic(z.boolean()),
  innerRadius: cosmetic(upTo(80)),
  interpolate: cosmetic(z.enum(['linear', 'monotone', 'step', 'step-before', 'step-after'])),
  align: cosmetic(z.enum(['left', 'center', 'right'])),
  baseline: cosmetic(z.enum(['top', 'middle', 'bottom'])),
  dx: cosmetic(z.number().min(-30).max(30)),
  dy: cosmetic(z.number().min(-30).max(30)),
});

const channel = z.object({
  field: z.string().optional(),
  type: z.enum(['quantitative', 'temporal', 'ordinal', 'nominal']).optional(),
  datum: plottableNumber.optional(),
  value: z.union([colour, upTo(60)]).optional(),
  aggregate: aggregate.optional(),
  bin: z.union([z.boolean(), z.strictObject({ maxbins: z.int().min(2).max(100) })], 'Give true or maxbins').optional(),
  timeUnit: z.enum(timeUnits.split(' ')).optional(),
  stack: z.union([z.boolean(), z.enum(['zero', 'normalize', 'center'])]).nullish(),
  sort: z
    .union([
      order,
      z.enum(['x', '-x', 'y', '-y', 'color', '-color']),
      z.array(z.union([z.string().max(500), plottableNumber])).max(100),
      z.object({ field: z.string(), op: aggregate.optional(), order: order.optional() }),
    ])
    .nullish(),
  title,
  format,
  axis: cosmetic(z.object({ title, format, labelAngle: cosmetic(z.number().min(-90).max(90)) }).nullable()),
  legend: cosmetic(z.object({ title, format }).nullable()),
  scale: z
    .object({
      zero: cosmetic(z.boolean()),
      // Vega may look for ever for the ticks of a log scale that reaches zero.
      type: z.literal('linear', 'Only a linear scale is allowed; draw others with matplotlib').optional(),
      scheme: cosmetic(z.enum(schemes.split(' '))),
    })
    .optional(),
});

const channels = 'x y x2 y2 xOffset yOffset theta color size opacity shape strokeDash text detail order'.split(' ');
const noMultiView = forbiddenKey('This is not allowed; give one chart for each view');

const encoding = z.object({
  ...Object.fromEntries(channels.map((name) => [name, channel.optional()])),
  ...{ row: noMultiView, column: noMultiView, facet: noMultiView },
}) as z.ZodType<Record<string, SpecChannel | undefined>>;

const view = z.object({
  data: z
    .object({
      url: forbiddenKey('A chart may load nothing'),
      values: z
        .array(z.unknown(), 'Pass the data as a dataframe')
        .min(1, 'There are no rows')
        .max(maxMarks, `A chart may have ${maxMarks} rows at most`)
        .pipe(z.array(z.record(z.string(), z.unknown()))),
    })
    .optional(),
  mark: z.preprocess((given) => (typeof given === 'string' ? { type: given } : given), mark).optional(),
  encoding: encoding.optional(),
  ...{ transform: noTransforms, params: noTransforms },
  ...{ facet: noMultiView, repeat: noMultiView, concat: noMultiView, hconcat: noMultiView, vconcat: noMultiView },
});

export const pythonChartSpecSchema = view.extend({
  title,
  layer: z.array(z.unknown()).min(1).max(6).pipe(z.array(view)).optional(),
  resolve: z.object({ scale: z.object({ y: z.enum(['independent', 'shared']).optional() }) }).optional(),
});

export type SpecChannel = z.infer<typeof channel>;
export type SpecView = z.infer<typeof view>;
