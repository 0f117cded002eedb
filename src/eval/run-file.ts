import { appendFileSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { Problem } from '../problem.js';
import { jsonIn, linesIn, parseLines } from './json-lines.js';
import { verdicts } from './judge.js';

const headingSchema = z.object({
  tabletalkEval: z.literal(1),
  /** The names of the models, by role. */
  models: z.record(z.string(), z.string()),
  /** A digest of the settings that two parts of one run must share. */
  setup: z.string(),
});

const firstRows = z.array(z.array(z.string().nullable()).readonly()).optional();
const markSchema = z.object({
  id: z.string(),
  key: z.string(),
  dialogue: z.string().optional(),
  category: z.string().optional(),
  question: z.string(),
  verdict: z.enum(verdicts),
  why: z.string().optional(),
  route: z.string().optional(),
  sql: z.string().optional(),
  rows: firstRows,
  expectedSql: z.string().optional(),
  expectedRows: firstRows,
  usage: z
    .object({ modelCalls: z.number(), promptTokens: z.number(), completionTokens: z.number(), ms: z.number() })
    .optional(),
  traceId: z.string().optional(),
});

export type Heading = Omit<z.infer<typeof headingSchema>, 'tabletalkEval'>;
/** How one question went. */
export type Mark = z.infer<typeof markSchema>;

interface Run extends Heading {
  readonly marks: readonly Mark[];
}

export function isRun(file: string): boolean {
  return headingSchema.safeParse(jsonIn(linesIn(file)[0]?.text ?? '')).success;
}

/** A line that a kill left unfinished is passed over, and a question asked again counts as it last went. */
export function readRun(file: string): Run {
  const [first, ...lines] = linesIn(file);
  const heading = headingSchema.safeParse(jsonIn(first?.text ?? '')).data;
  if (!heading) throw new Problem('bad_request', `${file} is not a run that tabletalk eval wrote.`);
  const marks = parseLines(file, lines.slice(0, -1), markSchema).map(({ line, ...mark }) => [mark.id, mark] as const);
  return { ...heading, marks: [...new Map(marks).values()] };
}

/** It will hold rows of the data, so only its owner may read it. */
export function beginRun(file: string, heading: Heading): Run {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${JSON.stringify({ tabletalkEval: 1, ...heading })}\n`, { flag: 'wx', mode: 0o600 });
    return { ...heading, marks: [] };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason =
      code === 'EEXIST' ? 'exists. Continue it with --resume, or name another' : `cannot be written (${code})`;
    throw new Problem('bad_request', `${file} ${reason}.`);
  }
}

export function resumeRun(file: string, { setup }: Heading): Run {
  const run = readRun(file);
  if (run.setup !== setup)
    throw new Problem(
      'bad_request',
      `${file} was begun with other models, agents or data, or another --agent, --as or --now. Begin a new run.`,
    );
  truncateSync(file, readFileSync(file).lastIndexOf('\n') + 1);
  return run;
}

export function addMarks(file: string, marks: readonly Mark[]): void {
  appendFileSync(file, marks.map((mark) => `${JSON.stringify(mark)}\n`).join(''));
}
