import type { ReadRows } from '../sessions/engine.js';

export async function canWrite(read: ReadRows): Promise<boolean> {
  const [row] = await read(`
    SELECT (current_setting('is_superuser') = 'on' OR EXISTS (
      SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p', 'f', 'v') AND n.nspname !~ '^(pg_|information_schema$)'
        AND (has_table_privilege(c.oid, 'DELETE, TRUNCATE') OR has_any_column_privilege(c.oid, 'INSERT, UPDATE'))))::int`);
  return row?.[0] === '1';
}
