import { type Call, call, identifyCaller } from '../conversation/call.js';
import type { Reply } from '../conversation/reply.js';
import { randomId } from '../digest.js';
import { memoize } from '../memoize.js';
import { Problem } from '../problem.js';
import type { Runtime } from '../runtime.js';
import { type Agent, agentOn } from '../workspace/agent.js';
import type { Case, Dialogue } from './cases.js';
import { type Expected, expectedOf, outages } from './expected.js';
import { type Given, type Judgement, judge } from './judge.js';
import type { Mark } from './run-file.js';

interface Examiner {
  readonly runtime: Runtime;
  requestFor(each: Case): Omit<Call, 'via'>;
  /** What a caller would be given of the reply. */
  present(reply: Reply, ms: number): Given & Pick<Mark, 'usage' | 'traceId'>;
}

const rowsKept = 5;

/** Asks a dialogue's questions in a thread of their own, and judges each reply. */
export async function examine(dialogue: Dialogue, examiner: Examiner): Promise<Mark[]> {
  const { runtime, requestFor, present } = examiner;
  const agent = (name: string): Promise<Agent> => runtime.workspace.agent(name).then(underTest);
  const desk = { ...runtime, workspace: { ...runtime.workspace, agent } };
  const thread = randomId();
  const said: string[] = [];

  async function take(each: Case): Promise<Judgement & Partial<Mark>> {
    const request = { ...requestFor(each), via: 'cli' as const, thread };
    said.push(request.text);
    const reader = (await agent(request.agent)).readerOf((await identifyCaller(desk, request)).identity);
    const expected = await expectedOf(each, said.join('\n'), reader).catch(badGold);
    // Later turns lean on this one, so it is asked even if it cannot be judged.
    if (!Array.isArray(expected) && each === dialogue.at(-1)) return expected;

    const began = performance.now();
    const reply = await call(desk, runtime.worker, request);
    const given = present(reply, Math.round(performance.now() - began));
    const { content } = reply;
    const byExample = content.kind === 'answer' && content.query.kind === 'sql' && content.query.author === 'example';
    const judgement = Array.isArray(expected) ? await judge(given, expected) : expected;
    return {
      ...judgement,
      route: byExample ? 'example' : (given.route ?? undefined),
      sql: given.sql ?? undefined,
      ...(judgement.verdict === 'wrong' && sidesOf(given, expected as Expected[])),
      usage: given.usage,
      traceId: given.traceId,
    };
  }

  const marks: Mark[] = [];
  for (const each of dialogue) {
    const { id, key, category, question, sql } = each;
    const taken = await take(each).catch((error: unknown) => judgementOf('failed', error));
    marks.push({ id, key, dialogue: each.dialogue, category, question, expectedSql: sql ?? undefined, ...taken });
  }
  return marks;
}

/** No approver is to be messaged about a test, and no time is to be that of a cached result. */
const underTest = memoize((agent: Agent): Agent => {
  const { config, datasource } = agent;
  return agentOn({
    ...agent,
    config: { ...config, approval: { ...config.approval, when: [] } },
    datasource: { ...datasource, run: (sql, options) => datasource.run(sql, { ...options, fresh: true }) },
  });
});

function badGold(error: unknown): Judgement {
  if (error instanceof Problem && outages.includes(error.code)) throw error;
  return judgementOf('bad_gold', error);
}

function judgementOf(verdict: Judgement['verdict'], error: unknown): Judgement {
  if (!(error instanceof Problem)) throw error;
  return { verdict, why: `${error.code}: ${error.message}` };
}

function sidesOf({ rows }: Given, [expected]: readonly Expected[]): Pick<Mark, 'rows' | 'expectedRows'> {
  return { rows: rows.slice(0, rowsKept), expectedRows: expected?.result.rows.slice(0, rowsKept) };
}
