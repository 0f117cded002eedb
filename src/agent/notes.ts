import type { GuardedSql } from '../guard/guarded-sql.js';
import type { Finding } from '../results/checks/finding.js';
import type { Context } from './context.js';
import { forAsker } from './listed-values.js';
import type { Note } from './outcome.js';
import type { State } from './state.js';

/** The notes that an answer and an analysis have in common: what checks found, what access left out, what was assumed. */
export function commonNotes(
  state: State,
  statements: readonly GuardedSql[],
  findings: readonly Finding[],
  context: Context,
): Note[] {
  const { agent } = context;
  const masked = statements.flatMap((statement) => statement.masked);
  const least = statements.find(({ minGroupSize }) => minGroupSize !== undefined)?.minGroupSize;
  const notes: (Note | false)[] = [
    ...forAsker([...state.findings, ...findings], context).map((finding): Note => ({ kind: 'finding', finding })),
    masked.length > 0 && { kind: 'masked', columns: masked },
    statements.some(({ limitedTables }) => limitedTables.length > 0) && { kind: 'limited_rows' },
    least !== undefined && { kind: 'small_groups', least },
    state.assumption !== undefined && { kind: 'assumption', text: state.assumption },
    ...state.applied.map((text): Note => ({ kind: 'preference', text })),
    agent.files !== undefined && { kind: 'from_files', names: agent.files },
  ];
  return notes.filter((note) => note !== false);
}
