import { mysqlGrammar } from './grammar.js';

const { string, quotedName } = mysqlGrammar.lexer;
const quoted = new RegExp(`${string.source}|${quotedName.source}`, 'gis');

/** INSERT and REPLACE are also functions, and a word after a dot is a name. */
const writes = /[;#'"`]|--|\/\*|:=|(?<![.\w])(into|update|delete|analyze|(insert|replace)(?!\s*\())\b/i;

/** Whether the text is one statement that only reads. It stands in for a read-only session, and needs no parser. */
export function isQuery(sql: string): boolean {
  const bare = sql.replace(quoted, ' ');
  return (
    /^[\s(]*(select|with|explain [\s(]*(select|with)|show (grants|partitions))\b/i.test(bare) && !writes.test(bare)
  );
}
