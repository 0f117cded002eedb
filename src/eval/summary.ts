import { groupBy } from '../group-by.js';
import { type Verdict, verdicts } from './judge.js';
import type { Mark } from './run-file.js';

export type Tally = Readonly<Record<Verdict, number>> & {
  readonly questions: number;
  /** All but the unproven ones and those whose expected SQL fails. */
  readonly judged: number;
  /** The percentage of those that were right; null if there are none. */
  readonly score: number | null;
};

export interface Summary extends Tally {
  /** The questions that were put to the agent, which the figures below are of. */
  readonly asked: number;
  readonly modelCalls: number;
  readonly promptTokens: number;
  readonly completionTokens: number;
  readonly ms: { readonly total: number; readonly median: number; readonly p95: number };
  readonly routes: Readonly<Record<string, Tally>>;
  readonly categories: Readonly<Record<string, Tally>>;
  /** A dialogue is right when every turn that was judged is. */
  readonly dialogues: { readonly judged: number; readonly right: number };
}

/** Of the questions that both runs have, with the same expectation. */
export interface Comparison {
  readonly before: Summary;
  readonly after: Summary;
  /** Ids: right now and not before, and the reverse. */
  readonly fixed: readonly string[];
  readonly broken: readonly string[];
}

export function summarise(marks: readonly Mark[]): Summary {
  const usages = marks.flatMap(({ usage }) => usage ?? []);
  const total = (key: keyof (typeof usages)[number]): number => usages.reduce((sum, usage) => sum + usage[key], 0);
  const times = usages.map(({ ms }) => ms).sort((a, b) => a - b);
  const timeAt = (share: number): number => times[Math.ceil(share * times.length) - 1] ?? 0;
  const dialogues = Object.values(talliesBy(marks, 'dialogue')).filter(({ judged }) => judged > 0);
  return {
    ...tallyOf(marks),
    asked: usages.length,
    modelCalls: total('modelCalls'),
    promptTokens: total('promptTokens'),
    completionTokens: total('completionTokens'),
    ms: { total: total('ms'), median: timeAt(0.5), p95: timeAt(0.95) },
    routes: talliesBy(marks, 'route'),
    categories: talliesBy(marks, 'category'),
    dialogues: { judged: dialogues.length, right: dialogues.filter(({ score }) => score === 100).length },
  };
}

/** Questions are paired by what they ask and expect, so lines may move between runs. */
export function compareRuns(before: readonly Mark[], after: readonly Mark[]): Comparison {
  const unpaired = groupBy(before, ({ key }) => key);
  const pairs = after.flatMap((now) => {
    const then = unpaired.get(now.key)?.shift();
    return then ? [{ then, now }] : [];
  });
  const turned = (from: 'then' | 'now', to: 'then' | 'now'): string[] =>
    pairs.filter((pair) => isMiss(pair[from]) && pair[to].verdict === 'right').map(({ now }) => now.id);
  return {
    before: summarise(pairs.map(({ then }) => then)),
    after: summarise(pairs.map(({ now }) => now)),
    fixed: turned('then', 'now'),
    broken: turned('now', 'then'),
  };
}

function isMiss({ verdict }: Mark): boolean {
  return verdict === 'wrong' || verdict === 'declined' || verdict === 'failed';
}

function tallyOf(marks: readonly Mark[]): Tally {
  const counts = Object.fromEntries(
    verdicts.map((verdict) => [verdict, marks.filter((mark) => mark.verdict === verdict).length]),
  ) as Record<Verdict, number>;
  const judged = counts.right + marks.filter(isMiss).length;
  return { questions: marks.length, judged, score: judged > 0 ? (100 * counts.right) / judged : null, ...counts };
}

function talliesBy(marks: readonly Mark[], field: 'route' | 'category' | 'dialogue'): Record<string, Tally> {
  const groups = [...groupBy(marks, (mark) => mark[field])];
  return Object.fromEntries(groups.flatMap(([name, group]) => (name === undefined ? [] : [[name, tallyOf(group)]])));
}
