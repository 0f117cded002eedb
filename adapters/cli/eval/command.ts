import { join, parse } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { renderJson } from '../../../cards/render/json.js';
import { type EvalCase, type EvalDialogue, readDialogues, sampleDialogues } from '../../../src/app/eval/cases.js';
import { formatEvalComparison, formatEvalProgress, formatEvalReport } from '../../../src/app/eval/report.js';
import { runEvalDialogue } from '../../../src/app/eval/run-dialogue.js';
import {
  appendCaseResults,
  createEvalRun,
  type EvalCaseResult,
  isEvalRunFile,
  readEvalRun,
  resumeEvalRun,
} from '../../../src/app/eval/run-file.js';
import { compareEvalRuns, summarizeEvalRun } from '../../../src/app/eval/summary.js';
import { openRuntime } from '../../../src/app/runtime/runtime.js';
import { Problem, UsageError } from '../../../src/base/problem.js';
import type { CallRequest } from '../../../src/conversation/inbox/call.js';
import { parseOrBadRequest } from '../../shared/api/caller-request.js';
import type { CliDependencies } from '../dependencies.js';
import { printLine, printToStderr } from '../output.js';
import {
  buildEvalBatches,
  buildEvalRequest,
  buildEvalRunHeader,
  type EvalCommandOptions,
  validateEvalCases,
} from './setup.js';

const positiveIntegerSchema = z
  .string()
  .regex(/^[1-9]\d*$/, 'Give a whole number above 0.')
  .transform(Number);
/** Values between 0 and 1 are rejected: they were probably meant as fractions, and would let almost any run pass. */
const percentageSchema = z
  .string()
  .regex(/^(0|[1-9]\d?(\.\d+)?|100)%?$/, 'Give a percentage from 1 to 100, such as 90.')
  .transform(Number.parseFloat);
const numericOptionsSchema = z.object({
  sample: positiveIntegerSchema.optional(),
  jobs: positiveIntegerSchema.default(1),
  min: percentageSchema.optional(),
});
/** Stop the run after this many dialogues in a row fail because of an outage. */
const maxConsecutiveOutages = 5;

/** `eval`: runs a file of questions, or reports on a run that is finished. */
export async function runEvalCommand(
  file: string,
  options: EvalCommandOptions,
  dependencies: CliDependencies,
): Promise<number> {
  const { min } = parseOrBadRequest(numericOptionsSchema, options);
  const baseline = options.compare === undefined ? undefined : readEvalRun(options.compare);
  const { run, results } = isEvalRunFile(file)
    ? { run: file, ...readEvalRun(file) }
    : await runFile(file, options, dependencies);
  const summary = summarizeEvalRun(results);
  const comparison = baseline && compareEvalRuns(baseline.results, results);
  if (options.json) printLine(JSON.stringify({ run, ...summary, comparison }));
  else {
    printLine(formatEvalReport(results, summary));
    if (comparison) printLine(`\n${formatEvalComparison(comparison, options.compare ?? '')}`);
  }
  const isBelowMinimum = min !== undefined && (summary.score ?? -1) < min;
  if (isBelowMinimum) printToStderr(`The score is under the ${min}% that --min asks for.`);
  if (summary.failed > 0) printToStderr(`Some questions met an outage. Ask them again with --resume ${run}`);
  return isBelowMinimum || summary.failed > 0 ? 1 : 0;
}

async function runFile(
  file: string,
  options: EvalCommandOptions,
  dependencies: CliDependencies,
): Promise<{ run: string; results: EvalCaseResult[] }> {
  const { sample, jobs } = parseOrBadRequest(numericOptionsSchema, options);
  if (options.out && options.resume) throw new UsageError('Give either --out or --resume.');
  const all = readDialogues(file);
  const dialogues = sample ? sampleDialogues(all, sample, options.seed ?? '1') : all;
  const batches = await buildEvalBatches(file, dialogues, options, dependencies);
  const header = buildEvalRunHeader(batches[0].loaded.config, options);
  const timestamp = new Date(dependencies.now()).toISOString().replace(/[-:.]/g, '');
  const run = options.resume ?? options.out ?? join('.tabletalk', 'eval', `${parse(file).name}-${timestamp}.jsonl`);

  const results = new Map(
    options.resume ? resumeEvalRun(run, header).results.map((result) => [result.id, result]) : [],
  );
  const isDone = (dialogue: EvalDialogue): boolean =>
    dialogue.every(({ id, key }) => results.get(id)?.key === key && results.get(id)?.verdict !== 'failed');
  const questions = dialogues.flat();
  let done = dialogues.filter(isDone).flat().length;
  let hasStarted = Boolean(options.resume);
  let consecutiveOutages: EvalCaseResult[] = [];

  for (const batch of batches) {
    const waiting = batch.dialogues.filter((dialogue) => !isDone(dialogue));
    if (waiting.length === 0) continue;
    const runtime = await openRuntime(batch.loaded, dependencies);
    const limit = pLimit(jobs);
    try {
      const requestFor = (evalCase: EvalCase): Omit<CallRequest, 'via'> =>
        buildEvalRequest(evalCase, options, runtime.workspace.config());
      const agents = validateEvalCases(file, waiting.flat(), (evalCase) => requestFor(evalCase).agent);
      for (const agent of new Set(agents)) await runtime.workspace.agent(agent);
      if (!hasStarted) {
        createEvalRun(run, header);
        printToStderr(`Writing to ${run}`);
        hasStarted = true;
      }
      const runDialogue = async (dialogue: EvalDialogue): Promise<void> => {
        if (consecutiveOutages.length >= maxConsecutiveOutages) return;
        const dialogueResults = await runEvalDialogue(dialogue, {
          runtime,
          buildRequest: requestFor,
          toActualAnswer: renderJson,
        });
        appendCaseResults(run, dialogueResults);
        for (const result of dialogueResults) {
          results.set(result.id, result);
          printToStderr(formatEvalProgress(result, ++done, questions.length));
        }
        const failed = dialogueResults.find(({ verdict }) => verdict === 'failed');
        if (consecutiveOutages.length < maxConsecutiveOutages)
          consecutiveOutages = failed ? [...consecutiveOutages, failed] : [];
      };
      await Promise.all(waiting.map((dialogue) => limit(runDialogue, dialogue)));
    } finally {
      limit.clearQueue();
      await runtime.close();
    }
    if (consecutiveOutages.length >= maxConsecutiveOutages && done < questions.length)
      throw new Problem('eval_stopped', { why: consecutiveOutages.at(-1)?.why, run });
  }
  return { run, results: questions.flatMap(({ id }) => results.get(id) ?? []) };
}
