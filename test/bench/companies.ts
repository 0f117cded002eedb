// A model's accuracy on a test company's questions, through Tabletalk or given one plain prompt.
//   TEST_MODEL_URL=http://127.0.0.1:8080/v1 npx tsx test/bench/companies.ts NAME ours|plain with|without [RESULTS]
// "with" gives that side the company's semantic file. Only counts are printed; RESULTS gets each verdict.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { renderJson } from '../../cards/render/json.js';
import { loadConfig } from '../../src/app/config/load-config.js';
import { type EvalDialogue, readDialogues } from '../../src/app/eval/cases.js';
import { runEvalDialogue } from '../../src/app/eval/run-dialogue.js';
import type { EvalCaseResult } from '../../src/app/eval/run-file.js';
import { summarizeEvalRun } from '../../src/app/eval/summary.js';
import { openRuntime } from '../../src/app/runtime/runtime.js';
import { createLog } from '../../src/base/log.js';
import { openDriver } from '../../src/datasources/sqlite/driver.js';
import { buildCompany, companyPath } from '../companies/build.js';
import { askPlainPrompt, textOf } from './plain-prompt.js';

const [name, side, semantic, resultsFile] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'tabletalk-companies-'));
const { company, config } = await buildCompany(name, folder);
const settings = parse(readFileSync(config, 'utf8'));
const model = { baseUrl: process.env.TEST_MODEL_URL, model: 'local' };
// The plain prompt's SQL runs on the tables as they are, without the semantic model's filters.
if (side === 'plain' || semantic === 'without') delete settings.agents[name].semantic;
writeFileSync(config, stringify({ ...settings, models: { default: model, writer: model } }));

const now = Date.parse(company.now);
const runtime = await openRuntime(loadConfig(config, {}), { now: Date.now, log: createLog('error'), openDriver });
const notes = [
  ...(semantic === 'with' ? [`The company's definitions:\n${readFileSync(companyPath(name, 'semantic.yaml'))}`] : []),
  `It is now ${company.now}.`,
];
const ask = (dialogue: EvalDialogue) =>
  side === 'plain'
    ? askPlainPrompt(dialogue, runtime, name, [
        ...notes,
        ...(dialogue[0].as ? [`The person asking is ${dialogue[0].as}.`] : []),
      ])
    : runEvalDialogue(dialogue, {
        runtime,
        toActualAnswer: renderJson,
        buildRequest: (each) => ({ agent: name, text: textOf(each), as: each.as, now }),
      });

const results: EvalCaseResult[] = [];
try {
  for (const dialogue of readDialogues(companyPath(name, 'questions.jsonl'))) results.push(...(await ask(dialogue)));
} finally {
  await runtime.close();
  rmSync(folder, { recursive: true });
}
if (resultsFile) writeFileSync(resultsFile, results.map((each) => `${JSON.stringify(each)}\n`).join(''));

const { routes, categories, dialogues, ms, ...totals } = summarizeEvalRun(results);
const calls = results.map(({ usage }) => usage?.modelCalls ?? 0);
console.log({
  ...totals,
  modelQuestions: calls.filter((count) => count > 0).length,
  withOneCall: calls.filter((count) => count === 1).length,
});
console.table(routes);
console.table(categories);
