import type { CheckFinding } from '../../checks/check-finding.js';
import type { GuardedSql } from '../../guard/guarded-sql.js';
import type { Interpretation } from '../interpretation.js';
import type { AnswerNote } from '../outcome.js';
import { listPlanSources } from '../sources/step-source.js';
import type { StepContext } from '../step-context.js';
import { redactFindings } from './value-visibility.js';

/** The notes that an answer and an analysis have in common: what checks found, what access left out, what was assumed. */
export function commonNotes(
  interpretation: Interpretation,
  statements: readonly GuardedSql[],
  findings: readonly CheckFinding[],
  context: StepContext,
): AnswerNote[] {
  const { agent } = context;
  const readsOthers = listPlanSources(interpretation.plan, context).size > 0;
  const masked = statements.flatMap((statement) => statement.masked);
  const minGroupSize = statements.find((statement) => statement.minGroupSize !== undefined)?.minGroupSize;
  const notes: (AnswerNote | false)[] = [
    ...redactFindings([...interpretation.findings, ...findings], context).map(
      (finding): AnswerNote => ({ kind: 'finding', finding }),
    ),
    masked.length > 0 && { kind: 'masked', columns: masked },
    statements.some(({ limitedTables }) => limitedTables.length > 0) && { kind: 'limited_rows' },
    minGroupSize !== undefined && { kind: 'small_groups', minGroupSize },
    interpretation.assumption !== undefined && { kind: 'assumption', text: interpretation.assumption },
    ...interpretation.appliedPreferences.map((text): AnswerNote => ({ kind: 'preference', text })),
    interpretation.reading?.reused === true && !interpretation.followUp && { kind: 'reused' },
    agent.files !== undefined && !readsOthers && { kind: 'from_files', names: agent.files },
  ];
  return notes.filter((note) => note !== false);
}
