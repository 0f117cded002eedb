// Accuracy of a real model on seeded samples of the public sets, against the same model given one plain prompt.
//   TEST_MODEL_URL=http://127.0.0.1:8080/v1 TEST_POSTGRES_URL=… npx tsx test/bench/accuracy.ts SIZE SEED [SET…]
// ARMS=ours or ARMS=plain runs one side. Each verdict goes to standard error.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { renderJson } from '../../cards/render/json.js';
import type { ModelTrace } from '../../src/agent/model-trace.js';
import { configSchema } from '../../src/app/config/config.js';
import { type EvalDialogue, readDialogues, sampleDialogues } from '../../src/app/eval/cases.js';
import { runEvalDialogue } from '../../src/app/eval/run-dialogue.js';
import type { EvalCaseResult } from '../../src/app/eval/run-file.js';
import { summarizeEvalRun } from '../../src/app/eval/summary.js';
import { openRuntime, type Runtime } from '../../src/app/runtime/runtime.js';
import { groupBy } from '../../src/base/group-by.js';
import { createLog } from '../../src/base/log.js';
import { testEngines } from '../support/databases.js';
import { sharedPath } from '../support/prerequisites.js';
import { askPlainPrompt, textOf } from './plain-prompt.js';

const [size = '20', seed = '1', ...named] = process.argv.slice(2);
const sets = named.length > 0 ? named : ['spider', 'cspider', 'sparc', 'defog-postgres', 'defog-unanswerable'];
/** The seeds and sizes of the samples whose failures were read. No other sample holds their questions. */
const tunedOn = (set: string) => ({
  tune: 14,
  'held-out': 14,
  ...(set === 'defog-unanswerable' ? { tune2: 14 } : { tune2: 28, final: 30 }),
});
const arms = {
  ours: (dialogue: EvalDialogue, runtime: Runtime) =>
    runEvalDialogue(dialogue, {
      runtime,
      toActualAnswer: renderJson,
      buildRequest: (each) => ({ agent: 'data', text: textOf(each) }),
    }),
  plain: (dialogue: EvalDialogue, runtime: Runtime) => askPlainPrompt(dialogue, runtime, 'data'),
};

async function withDatabase(set: string, db: string, work: (runtime: Runtime) => Promise<void>) {
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-accuracy-'));
  const dump =
    set.startsWith('defog') && readFileSync(sharedPath('data/databases/defog', `${db}.postgres.sql`), 'utf8');
  const server = dump ? await testEngines.find(({ name }) => name === 'postgres')?.create(dump) : undefined;
  const model = { baseUrl: process.env.TEST_MODEL_URL, model: 'local', timeout: '2m', maxTokens: 250 };
  const config = configSchema.parse({
    store: `sqlite:${folder}/state.db`,
    sandbox: { kind: 'none' },
    // The plain prompt's model is stopped where its query ends, since it goes on to explain it.
    models: { default: model, writer: { ...model, options: { stop: [';'] } } },
    datasources: { data: { url: server?.url ?? `sqlite:${sharedPath('data/databases/spider', `${db}.sqlite`)}` } },
    // The gold queries read phone numbers and pay.
    agents: { data: { datasource: 'data', access: [{ who: 'everyone', tables: '*', reveal: '*' }] } },
  });
  const runtime = await openRuntime(
    { config, files: [], locate: ({ message }) => ({ file: db, line: 1, message }) },
    {
      now: Date.now,
      log: createLog('error'),
      openDriver: async (settings) =>
        (await import(`../../src/datasources/${settings.url.split(':')[0]}/driver.ts`)).openDriver(settings),
    },
  );
  await work(runtime).finally(async () => {
    await runtime.close();
    await server?.drop();
    rmSync(folder, { recursive: true });
  });
}

console.log(
  '| Set | Prompt | Questions | Right | Wrong | Declined | Failed | Not judged | Calls | Tokens in | Tokens out |\n|---|---|---|---|---|---|---|---|---|---|---|',
);
for (const set of sets) {
  let fresh = readDialogues(sharedPath('data/questions', `${set}.jsonl`));
  for (const [name, count] of seed in tunedOn(set) ? [] : Object.entries(tunedOn(set))) {
    const seen = sampleDialogues(fresh, count, `${name} ${set}`);
    fresh = fresh.filter((dialogue) => !seen.includes(dialogue));
  }
  const sample = sampleDialogues(fresh, Number(size), `${seed} ${set}`);
  for (const arm of (process.env.ARMS ?? 'plain,ours').split(',') as (keyof typeof arms)[]) {
    const marks: EvalCaseResult[] = [];
    // One database at a time, so that the server's prompt cache holds.
    for (const [db, dialogues] of groupBy(sample, ([{ db = '' }]) => db)) {
      await withDatabase(set, db, async (runtime) => {
        for (const dialogue of dialogues) {
          const taken = await arms[arm](dialogue, runtime);
          for (const { id, verdict, question, expectedSql, sql, why, traceId } of taken) {
            const trace = await runtime.store.entries.get<ModelTrace>(`trace:${traceId}`);
            console.error(
              JSON.stringify({
                arm,
                id,
                verdict,
                question,
                expectedSql,
                why,
                said: trace?.calls.map(({ completion }) => completion.text) ?? sql,
              }),
            );
          }
          marks.push(...taken);
        }
      });
    }
    const { questions, right, wrong, declined, failed, judged, modelCalls, promptTokens, completionTokens } =
      summarizeEvalRun(marks);
    console.log(
      `| ${[set, arm, questions, right, wrong, declined, failed, questions - judged, modelCalls, promptTokens, completionTokens].join(' | ')} |`,
    );
  }
}
