import { join, parse } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { renderJson } from '../../cards/render/json.js';
import type { Call } from '../../src/conversation/call.js';
import { type Case, type Dialogue, readDialogues, sampleOf } from '../../src/eval/cases.js';
import { examine } from '../../src/eval/examine.js';
import { comparisonText, progressLine, reportText } from '../../src/eval/report.js';
import { addMarks, beginRun, isRun, type Mark, readRun, resumeRun } from '../../src/eval/run-file.js';
import { compareRuns, summarise } from '../../src/eval/summary.js';
import { Problem } from '../../src/problem.js';
import { openRuntime } from '../../src/runtime.js';
import { checked } from '../request.js';
import { batchesOf, checkEach, type EvalOptions, headingOf, requestOf } from './eval-setup.js';
import { print } from './output.js';
import type { Parts } from './parts.js';

const count = z
  .string()
  .regex(/^[1-9]\d*$/, 'Give a whole number above 0.')
  .transform(Number);
/** Under 1 it was most likely meant as a fraction, and would let nearly any run pass. */
const percentage = z
  .string()
  .regex(/^(0|[1-9]\d?(\.\d+)?|100)%?$/, 'Give a percentage from 1 to 100, such as 90.')
  .transform(Number.parseFloat);
const numbers = z.object({ sample: count.optional(), jobs: count.default(1), min: percentage.optional() });
/** So many dialogues in a row that meet an outage end the run. */
const patience = 5;

/** `eval`: runs a file of questions, or reports on a run that is finished. */
export async function evaluate(file: string, options: EvalOptions, parts: Parts): Promise<number> {
  const { min } = checked(numbers, options);
  const earlier = options.compare === undefined ? undefined : readRun(options.compare);
  const { run, marks } = isRun(file) ? { run: file, ...readRun(file) } : await runFile(file, options, parts);
  const summary = summarise(marks);
  const comparison = earlier && compareRuns(earlier.marks, marks);
  if (options.json) print(JSON.stringify({ run, ...summary, comparison }));
  else {
    print(reportText(marks, summary));
    if (comparison) print(`\n${comparisonText(comparison, options.compare ?? '')}`);
  }
  const under = min !== undefined && (summary.score ?? -1) < min;
  if (under) note(`The score is under the ${min}% that --min asks for.`);
  if (summary.failed > 0) note(`Some questions met an outage. Ask them again with --resume ${run}`);
  return under || summary.failed > 0 ? 1 : 0;
}

async function runFile(file: string, options: EvalOptions, parts: Parts): Promise<{ run: string; marks: Mark[] }> {
  const { sample, jobs } = checked(numbers, options);
  if (options.out && options.resume) throw new Problem('bad_request', 'Give either --out or --resume.');
  const all = readDialogues(file);
  const dialogues = sample ? sampleOf(all, sample, options.seed ?? '1') : all;
  const batches = await batchesOf(file, dialogues, options, parts);
  const heading = headingOf(batches[0].loaded.config, options);
  const stamp = new Date(parts.now()).toISOString().replace(/[-:.]/g, '');
  const run = options.resume ?? options.out ?? join('.tabletalk', 'eval', `${parse(file).name}-${stamp}.jsonl`);

  const marks = new Map(options.resume ? resumeRun(run, heading).marks.map((mark) => [mark.id, mark]) : []);
  const isDone = (dialogue: Dialogue): boolean =>
    dialogue.every(({ id, key }) => marks.get(id)?.key === key && marks.get(id)?.verdict !== 'failed');
  const questions = dialogues.flat();
  let done = dialogues.filter(isDone).flat().length;
  let begun = Boolean(options.resume);
  let outage: Mark[] = [];

  for (const batch of batches) {
    const waiting = batch.dialogues.filter((dialogue) => !isDone(dialogue));
    if (waiting.length === 0) continue;
    const runtime = await openRuntime(batch.loaded, parts);
    const limit = pLimit(jobs);
    try {
      const requestFor = (each: Case): Omit<Call, 'via'> => requestOf(each, options, runtime.workspace.config());
      const agents = checkEach(file, waiting.flat(), (each) => requestFor(each).agent);
      for (const agent of new Set(agents)) await runtime.workspace.agent(agent);
      if (!begun) {
        beginRun(run, heading);
        note(`Writing to ${run}`);
        begun = true;
      }
      const take = async (dialogue: Dialogue): Promise<void> => {
        if (outage.length >= patience) return;
        const taken = await examine(dialogue, { runtime, requestFor, present: renderJson });
        addMarks(run, taken);
        for (const mark of taken) {
          marks.set(mark.id, mark);
          note(progressLine(mark, ++done, questions.length));
        }
        const failed = taken.find(({ verdict }) => verdict === 'failed');
        if (outage.length < patience) outage = failed ? [...outage, failed] : [];
      };
      await Promise.all(waiting.map((dialogue) => limit(take, dialogue)));
    } finally {
      limit.clearQueue();
      await runtime.close();
    }
    if (outage.length >= patience && done < questions.length)
      throw new Problem('stopped', `Stopped: ${outage.at(-1)?.why}\nContinue with --resume ${run}`);
  }
  return { run, marks: questions.flatMap(({ id }) => marks.get(id) ?? []) };
}

function note(text: string): void {
  process.stderr.write(`${text}\n`);
}
