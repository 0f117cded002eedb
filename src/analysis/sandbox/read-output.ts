import type { TopLevelSpec } from 'vega-lite';
import { z } from 'zod';
import { Problem } from '../../base/problem.js';
import { matchesValueType } from '../../datasources/values.js';
import { buildFigureSpec } from './figure-spec.js';
import type { PythonJob, PythonOutput, SandboxSettings } from './sandbox.js';
import { sanitizeSpec } from './sanitize-spec.js';
import { formatTraceback, pythonFailureSchema } from './traceback.js';
import { verifySpecsRender } from './verify-specs-render.js';

const outputLimits = { tables: 10, charts: 6, columns: 100, rows: 50_000 };

const tableSchema = z
  .object({
    name: z.string().max(200),
    columns: z
      .array(z.object({ name: z.string().max(200), type: z.enum(['text', 'number', 'date', 'datetime', 'boolean']) }))
      .min(1, 'A table has no columns.')
      .max(outputLimits.columns, `A table may have ${outputLimits.columns} columns at most.`),
    rows: z
      .array(z.unknown())
      .max(outputLimits.rows, `A table may have ${outputLimits.rows} rows at most. Aggregate it.`),
  })
  .refine(({ columns, rows }) =>
    rows.every(
      (row) =>
        Array.isArray(row) &&
        row.length === columns.length &&
        columns.every(
          ({ type }, i) => (row[i] === null || typeof row[i] === 'string') && matchesValueType(type, row[i]),
        ),
    ),
  );

/** Check the length first: zod would otherwise report an issue for each of a million entries. */
const boundedList = <Item extends z.ZodType>(item: Item, max: number, name: string): z.ZodType<z.output<Item>[]> =>
  z.array(z.unknown()).max(max, `Give ${max} ${name} at most.`).pipe(z.array(item));

const replySchema = z.object({
  failure: pythonFailureSchema.optional(),
  tables: boundedList(tableSchema, outputLimits.tables, 'tables'),
  charts: boundedList(
    z.object({ png: z.base64().optional(), spec: z.unknown().optional() }),
    outputLimits.charts,
    'charts',
  ),
});

/** The code shares its process with the runner and could write any reply, so nothing in it is trusted. */
export async function readPythonOutput(text: string, job: PythonJob, settings: SandboxSettings): Promise<PythonOutput> {
  const reply = replySchema.safeParse(parseReplyJson(text, settings));
  if (!reply.success) throw new Problem('python_output_invalid', { issue: reply.error.issues[0]?.message ?? '' });
  const { failure, tables, charts } = reply.data;
  if (failure) throw new Problem('python_exception', { traceback: formatTraceback(failure, job, settings) });
  if (tables.length + charts.length === 0) throw new Problem('python_gave_nothing');

  const specs: TopLevelSpec[] = [];
  for (const { png, spec } of charts)
    specs.push(png ? await buildFigureSpec(Buffer.from(png, 'base64')) : sanitizeSpec(spec));
  await verifySpecsRender(specs.filter((_spec, i) => !charts[i]?.png));
  return {
    tables: tables.map(({ name, columns, rows }) => ({
      name,
      result: { columns, rows: rows as (string | null)[][], truncated: false },
    })),
    charts: specs,
  };
}

function parseReplyJson(text: string, { memoryMb }: SandboxSettings): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Problem('python_ended_early', { megabytes: memoryMb });
  }
}
