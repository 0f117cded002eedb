import { appendFileSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { distinctBy } from '../../base/distinct-by.js';
import { parseJsonOrUndefined } from '../../base/parse-json.js';
import { UsageError } from '../../base/problem.js';
import { parseJsonLines, readNumberedLines } from './json-lines.js';
import { evalVerdicts } from './judge-answer.js';

const runHeaderSchema = z.object({
  tabletalkEval: z.literal(1),
  /** The names of the models, by role. */
  models: z.record(z.string(), z.string()),
  /** A digest of the settings that two parts of one run must share. */
  setup: z.string(),
});

const firstRows = z.array(z.array(z.string().nullable()).readonly()).optional();
const caseResultSchema = z.object({
  id: z.string(),
  key: z.string(),
  dialogue: z.string().optional(),
  category: z.string().optional(),
  question: z.string(),
  verdict: z.enum(evalVerdicts),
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

export type EvalRunHeader = Omit<z.infer<typeof runHeaderSchema>, 'tabletalkEval'>;
export type EvalCaseResult = z.infer<typeof caseResultSchema>;

interface EvalRun extends EvalRunHeader {
  readonly results: readonly EvalCaseResult[];
}

export function isEvalRunFile(file: string): boolean {
  return runHeaderSchema.safeParse(parseJsonOrUndefined(readNumberedLines(file)[0]?.text ?? '')).success;
}

/** Skips a last line that a killed process left incomplete. If a question was asked again, its latest result counts. */
export function readEvalRun(file: string): EvalRun {
  const [first, ...lines] = readNumberedLines(file);
  const header = runHeaderSchema.safeParse(parseJsonOrUndefined(first?.text ?? '')).data;
  if (!header) throw new UsageError(`${file} is not a run that tabletalk eval wrote.`);
  const results = parseJsonLines(file, lines.slice(0, -1), caseResultSchema).map(({ line, ...result }) => result);
  return { ...header, results: distinctBy(results, ({ id }) => id) };
}

/** The file will contain data rows, so only its owner may read it. */
export function createEvalRun(file: string, header: EvalRunHeader): EvalRun {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${JSON.stringify({ tabletalkEval: 1, ...header })}\n`, { flag: 'wx', mode: 0o600 });
    return { ...header, results: [] };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason =
      code === 'EEXIST' ? 'exists. Continue it with --resume, or name another' : `cannot be written (${code})`;
    throw new UsageError(`${file} ${reason}.`);
  }
}

export function resumeEvalRun(file: string, { setup }: EvalRunHeader): EvalRun {
  const run = readEvalRun(file);
  if (run.setup !== setup)
    throw new UsageError(
      `${file} was begun with other models, agents or data, or another --agent, --as or --now. Begin a new run.`,
    );
  truncateSync(file, readFileSync(file).lastIndexOf('\n') + 1);
  return run;
}

export function appendCaseResults(file: string, results: readonly EvalCaseResult[]): void {
  appendFileSync(file, results.map((result) => `${JSON.stringify(result)}\n`).join(''));
}
