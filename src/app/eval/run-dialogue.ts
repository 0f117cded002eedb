import { type Agent, createAgent } from '../../agent/agent.js';
import { randomId } from '../../base/digest.js';
import { memoize } from '../../base/memoize.js';
import { Problem } from '../../base/problem.js';
import { type CallRequest, identifyCaller, runCall } from '../../conversation/inbox/call.js';
import type { Reply } from '../../conversation/reply.js';
import type { Runtime } from '../runtime/runtime.js';
import type { EvalCase, EvalDialogue } from './cases.js';
import { type ExpectedResult, loadExpectedResults, outageCodes } from './expected-results.js';
import { type ActualAnswer, type EvalJudgement, judgeAnswer } from './judge-answer.js';
import type { EvalCaseResult } from './run-file.js';

interface EvalRunner {
  readonly runtime: Runtime;
  buildRequest(evalCase: EvalCase): Omit<CallRequest, 'via'>;
  /** Converts the reply to what an API caller would receive. */
  toActualAnswer(reply: Reply, ms: number): ActualAnswer & Pick<EvalCaseResult, 'usage' | 'traceId'>;
}

const maxSavedRows = 5;

/** Asks a dialogue's questions in a thread of their own, and judges each reply. */
export async function runEvalDialogue(dialogue: EvalDialogue, runner: EvalRunner): Promise<EvalCaseResult[]> {
  const { runtime, buildRequest, toActualAnswer } = runner;
  const agent = (name: string): Promise<Agent> => runtime.workspace.agent(name).then(toEvalAgent);
  const services = { ...runtime, getAgent: agent };
  const thread = randomId();
  const questionsSoFar: string[] = [];

  async function runCase(evalCase: EvalCase): Promise<EvalJudgement & Partial<EvalCaseResult>> {
    const request = { ...buildRequest(evalCase), via: 'cli' as const, thread };
    questionsSoFar.push(request.text);
    const reader = await (await agent(request.agent)).getReader((await identifyCaller(services, request)).identity);
    const expected = await loadExpectedResults(evalCase, questionsSoFar.join('\n'), reader).catch(judgeBadGold);
    // Later turns depend on this one, so it is asked even if it cannot be judged.
    if (!Array.isArray(expected) && evalCase === dialogue.at(-1)) return expected;

    const began = performance.now();
    const reply = await runCall(services, runtime.worker, request);
    const actual = toActualAnswer(reply, Math.round(performance.now() - began));
    const { content } = reply;
    const byExample = content.kind === 'answer' && content.query.kind === 'sql' && content.query.author === 'example';
    const judgement = Array.isArray(expected) ? await judgeAnswer(actual, expected) : expected;
    return {
      ...judgement,
      route: byExample ? 'example' : (actual.route ?? undefined),
      sql: actual.sql ?? undefined,
      ...(judgement.verdict === 'wrong' && sampleBothResults(actual, expected as ExpectedResult[])),
      usage: actual.usage,
      traceId: actual.traceId,
    };
  }

  const results: EvalCaseResult[] = [];
  for (const evalCase of dialogue) {
    const { id, key, category, question, sql } = evalCase;
    const outcome = await runCase(evalCase).catch((error: unknown) => judgementFromError('failed', error));
    results.push({
      id,
      key,
      dialogue: evalCase.dialogue,
      category,
      question,
      expectedSql: sql ?? undefined,
      ...outcome,
    });
  }
  return results;
}

/**
 * Turns off approvals, so that no approver is messaged, the result cache, so that timings are real, and reused readings,
 * so that each answer is a first try.
 */
const toEvalAgent = memoize((agent: Agent): Agent => {
  const { config, datasource } = agent;
  return createAgent({
    ...agent,
    readings: undefined,
    config: { ...config, approval: { ...config.approval, when: [] } },
    datasource: { ...datasource, run: (sql, options) => datasource.run(sql, { ...options, fresh: true }) },
  });
});

function judgeBadGold(error: unknown): EvalJudgement {
  if (error instanceof Problem && outageCodes.includes(error.code)) throw error;
  return judgementFromError('bad_gold', error);
}

function judgementFromError(verdict: EvalJudgement['verdict'], error: unknown): EvalJudgement {
  if (!(error instanceof Problem)) throw error;
  return { verdict, why: `${error.code}: ${error.message}` };
}

function sampleBothResults(
  { rows }: ActualAnswer,
  [expected]: readonly ExpectedResult[],
): Pick<EvalCaseResult, 'rows' | 'expectedRows'> {
  return { rows: rows.slice(0, maxSavedRows), expectedRows: expected?.result.rows.slice(0, maxSavedRows) };
}
