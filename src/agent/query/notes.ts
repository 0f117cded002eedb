import type { CheckFinding } from '../../checks/check-finding.js';
import type { GuardedSql } from '../../guard/guarded-sql.js';
import type { AnswerNote } from '../outcome.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { redactFindings } from './value-visibility.js';

/** The notes that an answer and an analysis have in common: what checks found, what access left out, what was assumed. */
export function commonNotes(
  state: AgentState,
  statements: readonly GuardedSql[],
  findings: readonly CheckFinding[],
  context: StepContext,
): AnswerNote[] {
  const { agent } = context;
  const masked = statements.flatMap((statement) => statement.masked);
  const least = statements.find(({ minGroupSize }) => minGroupSize !== undefined)?.minGroupSize;
  const notes: (AnswerNote | false)[] = [
    ...redactFindings([...state.findings, ...findings], context).map(
      (finding): AnswerNote => ({ kind: 'finding', finding }),
    ),
    masked.length > 0 && { kind: 'masked', columns: masked },
    statements.some(({ limitedTables }) => limitedTables.length > 0) && { kind: 'limited_rows' },
    least !== undefined && { kind: 'small_groups', least },
    state.assumption !== undefined && { kind: 'assumption', text: state.assumption },
    ...state.applied.map((text): AnswerNote => ({ kind: 'preference', text })),
    agent.files !== undefined && { kind: 'from_files', names: agent.files },
  ];
  return notes.filter((note) => note !== false);
}
