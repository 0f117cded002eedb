// Accuracy of a real model on seeded samples of the public sets, against the same model given one plain prompt.
//   TEST_MODEL_URL=http://127.0.0.1:8080/v1 TEST_POSTGRES_URL=… npx tsx test/bench/accuracy.ts SIZE SEED [SET…]
// ARMS=ours or ARMS=plain runs one side. Each verdict goes to standard error.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { renderJson, replyStatus } from '../../cards/render/json.js';
import { anonymousMember } from '../../src/access/people/people.js';
import type { ModelTrace } from '../../src/agent/model-trace.js';
import { configSchema } from '../../src/app/config/config.js';
import { type EvalDialogue, readDialogues, sampleDialogues } from '../../src/app/eval/cases.js';
import { loadExpectedResults } from '../../src/app/eval/expected-results.js';
import { type ActualAnswer, judgeAnswer } from '../../src/app/eval/judge-answer.js';
import { runEvalDialogue } from '../../src/app/eval/run-dialogue.js';
import type { EvalCaseResult } from '../../src/app/eval/run-file.js';
import { summarizeEvalRun } from '../../src/app/eval/summary.js';
import { openRuntime, type Runtime } from '../../src/app/runtime/runtime.js';
import { groupBy } from '../../src/base/group-by.js';
import { createLog } from '../../src/base/log.js';
import { Problem } from '../../src/base/problem.js';
import type { Reply } from '../../src/conversation/reply.js';
import type { PromptMessage } from '../../src/llm/model-request.js';
import { testEngines } from '../support/databases.js';
import { sharedPath } from '../support/prerequisites.js';

const [size = '20', seed = '1', ...named] = process.argv.slice(2);
const sets = named.length > 0 ? named : ['spider', 'cspider', 'sparc', 'defog-postgres', 'defog-unanswerable'];
/** The seeds and sizes of the samples whose failures were read. No other sample holds their questions. */
const tunedOn = (set: string) => ({
  tune: 14,
  'held-out': 14,
  ...(set === 'defog-unanswerable' ? { tune2: 14 } : { tune2: 28, final: 30 }),
});
const textOf = ({ question, evidence }: EvalDialogue[number]) => [question, evidence].filter(Boolean).join('\n');
const arms = {
  ours: (dialogue: EvalDialogue, runtime: Runtime) =>
    runEvalDialogue(dialogue, {
      runtime,
      toActualAnswer: renderJson,
      buildRequest: (each) => ({ agent: 'data', text: textOf(each) }),
    }),
  plain,
};

/** The whole schema and the question in one prompt, with no values, checks or repair. It may decline, as we may. */
async function plain(dialogue: EvalDialogue, { workspace }: Runtime) {
  const reader = await (await workspace.agent('data')).getReader(anonymousMember);
  const tables = reader.schema.tables.map(({ name, columns, foreignKeys }) => {
    const keys = foreignKeys.map((key) => `FOREIGN KEY (${key.columns}) REFERENCES ${key.table}(${key.references})`);
    return `CREATE TABLE ${name} (${[...columns.map((column) => `${column.name} ${column.nativeType}`), ...keys].join(', ')});`;
  });
  const rules = `Answer each question with one ${reader.dialect.name} query and nothing else. If this database cannot answer it, say CANNOT.`;
  const messages: PromptMessage[] = [{ role: 'system', content: `${rules}\n\n${tables.join('\n')}` }];
  const marks = [];
  for (const [turn, each] of dialogue.entries()) {
    const began = performance.now();
    messages.push({ role: 'user', content: textOf(each) });
    const reply = await workspace.models().complete('writer', { messages, signal: new AbortController().signal });
    messages.push({ role: 'assistant', content: reply.text });
    const sql =
      /\b(?:SELECT|WITH\s+\w+\s+AS)\b[^;`]*/i.exec(
        /```(?:sql)?([\s\S]*?)(?:```|$)/i.exec(reply.text)?.[1] ?? reply.text,
      )?.[0] ?? null;
    const read = sql
      ? await reader.read(sql).catch((problem: Problem) => problem)
      : new Problem('model_explanation', { text: '' });
    const [result, error] = read instanceof Error ? [undefined, read] : [read, null];
    // As for us, so that SQL on a table that is not there counts as declining on both sides.
    const status = error ? replyStatus({ content: { kind: 'failure', ...error } } as Reply) : 'answered';
    const given: ActualAnswer = {
      columns: [],
      rows: [],
      truncated: false,
      ...result,
      status,
      route: 'sql',
      text: '',
      sql,
      error,
    };
    const expected = await loadExpectedResults(
      each,
      dialogue
        .slice(0, turn + 1)
        .map(textOf)
        .join('\n'),
      reader,
    ).catch(() => undefined);
    const usage = { ...reply, modelCalls: 1, ms: performance.now() - began };
    marks.push({
      ...each,
      expectedSql: each.sql,
      sql,
      usage,
      ...(expected ? await judgeAnswer(given, expected) : { verdict: 'bad_gold' }),
    });
  }
  return marks as EvalCaseResult[];
}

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
