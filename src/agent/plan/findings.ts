import type { Statement } from '../../access/audience.js';
import type { Analysis, StepRun } from '../../analysis/analysis.js';
import { digest } from '../../digest.js';
import { unlessRefused } from '../../problem.js';
import { isUnfinished } from '../../time/arithmetic.js';
import type { Context } from '../context.js';
import { commonNotes } from '../notes.js';
import type { Findings, Note } from '../outcome.js';
import type { State } from '../state.js';
import { rowsKey } from '../statement.js';
import { isSingle, type Plan } from './plan.js';
import type { Ran } from './run-steps.js';

/** Cards and reports show far fewer rows than this, and say so. */
const rowsKept = 2000;

export function findingsOf(analysis: Analysis, ran: readonly Ran[], state: State, context: Context): Findings {
  const prepared = ran.flatMap(({ statements }) => statements);
  const statements = prepared.map(({ sql, authorship }) => ({ sql, authorship }));
  const single = isSingle(state.plan as Plan);
  const periods = single ? [] : prepared.flatMap(({ compiled }) => compiled?.period ?? []);
  const unfinished = periods.filter((period) => period.end !== null && isUnfinished(period, context.calendar));
  const written = single || analysis.findings.length > 0;
  return {
    kind: 'analysis',
    analysis: { ...analysis, steps: analysis.steps.map(shortened) },
    single,
    statements,
    key: keyOf(statements, context),
    notes: [
      ...unfinished.map((period): Note => ({ kind: 'unfinished', period })),
      ...commonNotes(
        state,
        prepared.map(({ guarded }) => guarded),
        [],
        context,
      ),
      ...(written ? [] : [{ kind: 'not_written' } as const]),
    ],
  };
}

/** An earlier turn's findings, if every statement behind them would give this person the same rows. */
export async function keptFindings({ reuse }: State, context: Context): Promise<Findings | undefined> {
  const kept = reuse ? await context.kept('analysis', reuse) : undefined;
  return unlessRefused(() => (kept && kept.key === keyOf(kept.statements, context) ? kept : undefined));
}

function keyOf(statements: readonly Statement[], context: Context): string {
  return digest(statements.map(({ sql, authorship }) => rowsKey(context.reader.guard(sql, authorship), context)));
}

function shortened(step: StepRun): StepRun {
  const tables = step.tables.map(({ result, ...table }) => ({
    ...table,
    result: {
      ...result,
      rows: result.rows.slice(0, rowsKept),
      truncated: result.truncated || result.rows.length > rowsKept,
    },
  }));
  return { ...step, tables };
}
