import type { Outcome } from '../agent/outcome.js';
import type { ImportedTable, ImportNote, ImportNotes } from '../datasources/file/imported.js';
import type { Agent } from '../workspace/agent.js';

/**
 * How a `file:` datasource was read, as far as that bears on an outcome; an upload says it on a card of its own.
 * Grants apply to such a file, so no cell is quoted, and no line is named to someone who sees only some rows.
 */
export function importNotesFor({ imported, config }: Agent, outcome: Outcome, question: string): ImportNotes[] {
  if (!imported) return [];
  const bearingOn = (text: string, tables: readonly ImportedTable[], rows: boolean): ImportNotes[] => {
    const isNamed = (column: string): boolean => text.toLowerCase().includes(column.toLowerCase());
    const shown = (note: ImportNote): ImportNote[] => {
      if (note.kind === 'column') return isNamed(note.column) ? [{ ...note, value: undefined }] : [];
      return rows && note.kind === 'rows' ? [note] : [];
    };
    return tables.map(({ name, notes }) => ({ name, notes: notes.flatMap(shown) }));
  };
  // A column that was kept as text is often the reason why a plain question has no answer.
  if (outcome.kind === 'needs_model') return config.access ? [] : bearingOn(question, imported.tables, false);
  if (outcome.kind !== 'answer' && outcome.kind !== 'analysis') return [];
  if (outcome.notes.some(({ kind }) => kind === 'limited_rows' || kind === 'small_groups')) return [];
  const sql = outcome.kind === 'answer' ? outcome.sql : outcome.statements.map((each) => each.sql).join('\n');
  const read = imported.tables.filter(({ name }) =>
    outcome.kind === 'answer' ? outcome.tables.includes(name) : sql.includes(name),
  );
  return bearingOn(sql, read, true);
}
