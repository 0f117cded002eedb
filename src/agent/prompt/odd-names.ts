import { z } from 'zod';
import type { Access } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem } from '../../base/problem.js';
import { tokenizeSql } from '../../sql/parser/tokens.js';
import type { Schema } from '../../sql/schema.js';

/** Any white space but the plain space, and characters that have no width. */
const unseenCharacter = /[^\S ]|[\u0085\u200b\u2060]/g;

/** Writes each character that cannot be seen as its JSON escape. Text from the database then cannot start a new line. */
export function escapeUnseen(text: string): string {
  return text.replace(unseenCharacter, (character) =>
    character < ' '
      ? JSON.stringify(character).slice(1, -1)
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The same for a name as it is stored, as the prompt shows it, and with its white space tidied. */
export function looseNameKey(name: string): string {
  return escapeUnseen(name).replace(/ |\\[nrtf]|\\u[\da-f]{4}/g, '');
}

const listNames = memoize(({ tables }: Schema) => {
  const all = new Set(tables.flatMap(({ path, columns }) => [...path, ...columns.map(({ name }) => name)]));
  return { all, odd: [...all].filter((name) => escapeUnseen(name) !== name || /^ | $| {2}/.test(name)) };
});

/** A model rarely copies a line break or a double space exactly, so code puts the stored name in its SQL. */
export function withStoredNames<Reply>(
  replySchema: z.ZodType<Reply>,
  { schema, dialect }: Pick<Access, 'schema' | 'dialect'>,
): z.ZodType<Reply> {
  const { all, odd } = listNames(schema);
  if (odd.length === 0) return replySchema;
  function findStoredName(written: string): string | undefined {
    const alike = all.has(written) ? [] : odd.filter((name) => looseNameKey(name) === looseNameKey(written));
    return alike.length === 1 ? alike[0] : alike.find((name) => escapeUnseen(name) === written);
  }
  function restore(key: string, sql: unknown): unknown {
    if (key !== 'sql' || typeof sql !== 'string') return sql;
    return (ignoreProblem(() => tokenizeSql(sql, dialect.grammar)) ?? []).reduceRight((text, token) => {
      const name = token.kind === 'name' ? findStoredName(token.value) : undefined;
      return name ? text.slice(0, token.from) + dialect.quoteName(name) + text.slice(token.to) : text;
    }, sql);
  }
  return z.preprocess((reply) => JSON.parse(JSON.stringify(reply), restore), replySchema);
}
