import { didYouMean } from '../nearest.js';
import { Problem } from '../problem.js';
import { type Grammar, wordSet } from './grammar.js';
import { fold } from './names.js';
import type { Block, Field, Reference, Source } from './reading.js';
import type { Name } from './tree.js';

/** Functions of the session that are written with no parentheses, and so look like columns. */
const sessionWords = wordSet('current_user current_role current_schema current_catalog session_user system_user');

/** No engine's table is wider, and each `SELECT *, *` in a chain doubles the count. */
const MAX_COLUMNS = 4096;

/** What a column reference means in a block. Where engines differ, it means everything that it might. */
export function lookUp(path: readonly Name[], block: Block, grammar: Grammar): Reference {
  const names = path.map((part) => fold(part, grammar));
  if (grammar.dotCalls && path.length > 1) checkNoCall(path, names, block);
  const [found, hidden] = search(names, block);
  const written = path.map((part) => part.name).join('.');
  const word = written.toLowerCase();
  if (sessionWords.has(word) ? !found || !path[0]?.quoted : word === 'user' && !found) {
    throw new Problem('sql_not_allowed', `"${written}" is not a column here, and the function is not allowed.`);
  }
  const namesakes = sourcesNamed(names.at(-1), block);
  if (found) return { path, namesakes, ...found };
  if (hidden) throw new Problem('forbidden', `You have no access to the column "${written}".`);
  return rowOf(path, namesakes) ?? { path, namesakes, fields: [] };
}

/** A reference to the whole row of the first of these sources. */
export function rowOf(path: readonly Name[], namesakes: readonly Source[]): Reference | undefined {
  const [source] = namesakes;
  return source && { path, namesakes, source, fields: visibleFields(source), wholeRow: true };
}

/** Innermost first. */
export function sourcesNamed(name: string | undefined, block: Block | undefined): Source[] {
  if (!block) return [];
  return [...block.sources.filter((source) => source.name === name), ...sourcesNamed(name, block.outer)];
}

/** The columns behind a star, which the statement can now reach without naming them. */
export function expand(sources: readonly Source[]): Field[] {
  for (const { use } of sources) if (use) use.whole = true;
  return checkWidth(sources.flatMap(visibleFields));
}

export function checkWidth(fields: Field[]): Field[] {
  if (fields.length > MAX_COLUMNS) throw new Problem('sql_too_large', `The SQL selects over ${MAX_COLUMNS} columns.`);
  return fields;
}

function visibleFields({ fields }: Source): Field[] {
  return fields.filter((field) => !field.hidden);
}

function search(
  names: readonly string[],
  start: Block,
): [Pick<Reference, 'fields' | 'source' | 'passed'> | undefined, hidden: boolean] {
  let hidden = false;
  const passed: Source[] = [];
  for (let block: Block | undefined = start; block; block = block.outer) {
    // The column is the last name, unless fields of a struct follow it.
    for (let at = names.length - 1; at >= 0; at--) {
      const sources = block.sources.filter((source) => at === 0 || source.name === names[at - 1]);
      const named = sources.flatMap((source) => source.fields.filter((field) => field.name === names[at]));
      const fields = named.filter((field) => !field.hidden);
      const source = sources.find((each) => each.fields.includes(fields[0] as Field));
      if (source) return [{ fields, source, passed }, false];
      hidden ||= named.length > 0;
    }
    if (names.length === 1) passed.push(...block.sources);
    const fields = names.length === 1 ? block.outputs.filter((field) => field.name === names[0]) : [];
    if (fields.length > 0) return [{ fields, passed }, false];
  }
  return [undefined, hidden];
}

/** PostgreSQL runs `g.pg_sleep` as `pg_sleep(g)`, so a qualified name has to be a column that is known. */
function checkNoCall(path: readonly Name[], names: readonly string[], block: Block): void {
  const [nearest, ...further] = sourcesNamed(names.at(-2), block);
  const written = path.map((part) => part.name).join('.');
  if (!nearest) throw new Problem('sql_invalid', `"${written}" names a table or alias that is not in FROM.`);
  const lacking = [nearest, ...further.filter((source) => source.isFunction)].find(
    ({ fields }) => !fields.some((field) => field.name === names.at(-1)),
  );
  if (!lacking) return;
  const known = visibleFields(lacking).flatMap((field) => field.name ?? []);
  throw new Problem('sql_invalid', `Unknown column "${written}".${didYouMean(names.at(-1) ?? '', known)}`);
}
