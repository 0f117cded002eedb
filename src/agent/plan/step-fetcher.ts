import type { AnalysisSource } from '../../analysis/built-in/analysis-source.js';
import { type ScanMember, shareScans } from '../../analysis/built-in/share-scans.js';
import { ignoreProblem } from '../../base/problem.js';
import type { GuardedSql } from '../../guard/guarded-sql.js';
import { groupByScan } from '../../semantic/compiler/group-scans.js';
import { compileSharedScan } from '../../semantic/compiler/shared-scan.js';
import type { Result } from '../../sql/result.js';
import type { AgentQuery } from '../query/agent-query.js';
import { finishQueryResult } from '../query/finish-result.js';
import { type PreparedQuery, prepareQuery, prepareSharedScan } from '../query/prepare-query.js';
import type { StepContext } from '../step-context.js';
import type { PlanStep } from './plan.js';
import { stepQueries } from './step-queries.js';

/** A step with more rows fails, because an analysis of only some rows would be wrong without any warning. */
export const maxStepRows = 50_000;

/** What is run is added to `statements`. */
export async function fetchStepRows(
  query: AgentQuery,
  statements: PreparedQuery[],
  context: StepContext,
): Promise<Result> {
  return finishQueryResult(await runStatement(prepareQuery({ query }, context), statements, context), query, context);
}

/** Each query passes the guard alone first, so that a refusal leaves out only that one. */
export function createAnalysisFetcher(
  statements: PreparedQuery[],
  context: StepContext,
): Pick<AnalysisSource, 'fetch' | 'sharesScan'> {
  const fetchRows = shareScans<PreparedQuery & ScanMember>(maxStepRows, (sql, members, maxRows) =>
    runStatement(prepareSharedScan(sql, members, context), statements, context, maxRows),
  );
  return {
    async fetch(metricQuery) {
      const query = { kind: 'metric', query: metricQuery } as const;
      const prepared = prepareQuery({ query }, context);
      const runAlone = (): Promise<Result> => runStatement(prepared, statements, context);
      const rows = await fetchRows({ ...prepared, scan: prepared.compiled?.asScanRequest?.(), runAlone });
      return finishQueryResult(rows, query, context);
    },
    sharesScan: (query) =>
      ignoreProblem(() => prepareQuery({ query: { kind: 'metric', query } }, context).compiled?.asScanRequest?.()) !==
      undefined,
  };
}

/** The statements that a step starts with, as they will be sent. */
export function firstStepStatements(step: PlanStep, context: StepContext): GuardedSql[] {
  const members = stepQueries(step, context).map((query) => {
    const prepared = prepareQuery({ query }, context);
    return { ...prepared, scan: prepared.compiled?.asScanRequest?.() };
  });
  const sharing = members.flatMap(({ scan, ...member }) => (scan ? { ...member, scan } : []));
  const alone = members.flatMap((member) => (member.scan ? [] : [[member]]));
  return [...groupByScan(sharing), ...alone].flatMap((group) => {
    const [first, ...others] = group.flatMap(({ scan }) => scan ?? []);
    const shared =
      first &&
      others.length > 0 &&
      ignoreProblem(() => prepareSharedScan(compileSharedScan([first, ...others]).sql, group, context));
    return (shared ? [shared] : group).map(({ guarded }) => guarded);
  });
}

async function runStatement(
  prepared: PreparedQuery,
  statements: PreparedQuery[],
  { agent, signal, lane }: StepContext,
  maxRows: number = maxStepRows,
): Promise<Result> {
  statements.push(prepared);
  const options = { signal, maxRows, version: agent.model.version, lane: lane ?? 'bulk' } as const;
  return (await agent.datasource.run(prepared.guarded, options)).result;
}
