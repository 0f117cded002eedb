import type { Agent } from '../../agent/agent.js';
import type { TurnOutcome } from '../../agent/outcome.js';
import type { ImportedTable, ImportNote, ImportNotes } from '../../datasources/file/import-summary.js';

/**
 * The import notes of a `file:` datasource that are relevant to an outcome. An upload shows its notes on a separate
 * card. Grants apply to such a file, so no cell value is quoted, and no line number is shown to someone who sees only
 * some rows.
 */
export function relevantImportNotes(
  { imported, config }: Agent,
  outcome: TurnOutcome,
  question: string,
): ImportNotes[] {
  if (!imported) return [];
  const selectNotes = (text: string, tables: readonly ImportedTable[], rows: boolean): ImportNotes[] => {
    const isNamed = (column: string): boolean => text.toLowerCase().includes(column.toLowerCase());
    const shown = (note: ImportNote): ImportNote[] => {
      if (note.kind === 'column') return isNamed(note.column) ? [{ ...note, value: undefined }] : [];
      if (note.kind === 'odd')
        return isNamed(note.column) ? [{ ...note, cells: note.cells.map(({ line }) => ({ line })) }] : [];
      if (note.kind === 'unit')
        return rows
          ? [{ ...note, columns: note.columns.filter(isNamed) }].filter(({ columns }) => columns.length > 0)
          : [];
      return rows && note.kind === 'rows' ? [note] : [];
    };
    return tables.map(({ name, notes }) => ({ name, notes: notes.flatMap(shown) }));
  };
  // A column that was kept as text is often the reason why a plain question has no answer.
  if (outcome.kind === 'needs_model') return config.access ? [] : selectNotes(question, imported.tables, false);
  if (outcome.kind !== 'answer' && outcome.kind !== 'analysis') return [];
  if (outcome.notes.some(({ kind }) => kind === 'limited_rows' || kind === 'small_groups')) return [];
  const sql = outcome.kind === 'answer' ? outcome.sql : outcome.statements.map((each) => each.sql).join('\n');
  const read = imported.tables.filter(({ name }) =>
    outcome.kind === 'answer' ? outcome.tables.includes(name) : sql.includes(name),
  );
  return selectNotes(sql, read, true);
}
