import { Problem } from '../../base/problem.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import { groupByScan } from '../../semantic/compiler/group-scans.js';
import { compileSharedScan, type ScanRequest } from '../../semantic/compiler/shared-scan.js';
import type { Result } from '../../sql/result.js';

/** A compiled query that waits for its rows. */
export interface ScanMember {
  readonly scan?: ScanRequest;
  runAlone(): Promise<Result>;
}

interface WaitingQuery<Member> {
  readonly member: Member;
  readonly scan: ScanRequest;
  settle(result: Result | Promise<Result>): void;
}

/** One dimension can cause these, and its query then fails alone. */
const separableProblems: readonly ProblemCategory[] = ['query_failed', 'sql_too_large', 'result_too_large'];

/**
 * Returns a function that fetches a query's rows. Queries that are asked for at the same moment share one scan of
 * their tables, where they can. `maxRows` is the limit of one query.
 */
export function shareScans<Member extends ScanMember>(
  maxRows: number,
  run: (sql: string, members: readonly Member[], maxRows: number) => Promise<Result>,
): (member: Member) => Promise<Result> {
  const waiting: WaitingQuery<Member>[] = [];

  async function runTogether(queries: readonly WaitingQuery<Member>[]): Promise<void> {
    const [first, ...others] = queries;
    if (!first) return;
    if (others.length === 0) return first.settle(first.member.runAlone());
    try {
      const { sql, split } = compileSharedScan([first.scan, ...others.map(({ scan }) => scan)]);
      const members = queries.map(({ member }) => member);
      const results = split(await run(sql, members, 2 * maxRows), maxRows);
      for (const [at, result] of results.entries()) if (result) queries[at]?.settle(result);
      runAll(queries.filter((_, at) => !results[at]));
    } catch (error) {
      const isSeparable = error instanceof Problem && separableProblems.includes(error.code);
      for (const { member, settle } of queries) settle(isSeparable ? member.runAlone() : Promise.reject(error));
    }
  }

  function runAll(queries: readonly WaitingQuery<Member>[]): void {
    for (const together of groupByScan(queries)) void runTogether(together);
  }

  return (member) => {
    const { scan } = member;
    if (!scan) return member.runAlone();
    if (waiting.length === 0) setImmediate(() => runAll(waiting.splice(0)));
    return new Promise((settle) => waiting.push({ member, scan, settle }));
  };
}
