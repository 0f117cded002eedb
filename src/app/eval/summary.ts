import { groupBy } from '../../base/group-by.js';
import { type EvalVerdict, evalVerdicts } from './judge-answer.js';
import type { EvalCaseResult } from './run-file.js';

export type VerdictCounts = Readonly<Record<EvalVerdict, number>> & {
  readonly questions: number;
  /** All but the unproven ones and those whose expected SQL fails. */
  readonly judged: number;
  /** The percentage of those that were right; null if there are none. */
  readonly score: number | null;
};

export interface EvalSummary extends VerdictCounts {
  /** The number of questions sent to the agent. The figures below cover only these. */
  readonly asked: number;
  readonly modelCalls: number;
  readonly promptTokens: number;
  readonly completionTokens: number;
  readonly ms: { readonly total: number; readonly median: number; readonly p95: number };
  readonly routes: Readonly<Record<string, VerdictCounts>>;
  readonly categories: Readonly<Record<string, VerdictCounts>>;
  /** A dialogue is right when every turn that was judged is. */
  readonly dialogues: { readonly judged: number; readonly right: number };
}

/** Covers only the questions that both runs have, with the same expected answer. */
export interface EvalComparison {
  readonly before: EvalSummary;
  readonly after: EvalSummary;
  /** The ids of cases that became right (`fixed`) or stopped being right (`broken`). */
  readonly fixed: readonly string[];
  readonly broken: readonly string[];
}

export function summarizeEvalRun(results: readonly EvalCaseResult[]): EvalSummary {
  const usages = results.flatMap(({ usage }) => usage ?? []);
  const total = (key: keyof (typeof usages)[number]): number => usages.reduce((sum, usage) => sum + usage[key], 0);
  const times = usages.map(({ ms }) => ms).sort((a, b) => a - b);
  const timeAt = (share: number): number => times[Math.ceil(share * times.length) - 1] ?? 0;
  const dialogues = Object.values(countVerdictsBy(results, 'dialogue')).filter(({ judged }) => judged > 0);
  return {
    ...countVerdicts(results),
    asked: usages.length,
    modelCalls: total('modelCalls'),
    promptTokens: total('promptTokens'),
    completionTokens: total('completionTokens'),
    ms: { total: total('ms'), median: timeAt(0.5), p95: timeAt(0.95) },
    routes: countVerdictsBy(results, 'route'),
    categories: countVerdictsBy(results, 'category'),
    dialogues: { judged: dialogues.length, right: dialogues.filter(({ score }) => score === 100).length },
  };
}

/** Questions are paired by what they ask and expect, so lines may move between runs. */
export function compareEvalRuns(before: readonly EvalCaseResult[], after: readonly EvalCaseResult[]): EvalComparison {
  const unpaired = groupBy(before, ({ key }) => key);
  const pairs = after.flatMap((now) => {
    const then = unpaired.get(now.key)?.shift();
    return then ? [{ then, now }] : [];
  });
  const idsThatBecameRight = (from: 'then' | 'now', to: 'then' | 'now'): string[] =>
    pairs.filter((pair) => isMiss(pair[from]) && pair[to].verdict === 'right').map(({ now }) => now.id);
  return {
    before: summarizeEvalRun(pairs.map(({ then }) => then)),
    after: summarizeEvalRun(pairs.map(({ now }) => now)),
    fixed: idsThatBecameRight('then', 'now'),
    broken: idsThatBecameRight('now', 'then'),
  };
}

function isMiss({ verdict }: EvalCaseResult): boolean {
  return verdict === 'wrong' || verdict === 'declined' || verdict === 'failed';
}

function countVerdicts(results: readonly EvalCaseResult[]): VerdictCounts {
  const counts = Object.fromEntries(
    evalVerdicts.map((verdict) => [verdict, results.filter((result) => result.verdict === verdict).length]),
  ) as Record<EvalVerdict, number>;
  const judged = counts.right + results.filter(isMiss).length;
  return { questions: results.length, judged, score: judged > 0 ? (100 * counts.right) / judged : null, ...counts };
}

function countVerdictsBy(
  results: readonly EvalCaseResult[],
  field: 'route' | 'category' | 'dialogue',
): Record<string, VerdictCounts> {
  const groups = [...groupBy(results, (result) => result[field])];
  return Object.fromEntries(
    groups.flatMap(([name, group]) => (name === undefined ? [] : [[name, countVerdicts(group)]])),
  );
}
