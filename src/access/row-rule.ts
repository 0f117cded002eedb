import type { Dialect } from '../datasources/dialect.js';
import type { Schema, Table } from '../datasources/schema.js';
import { checkAllowed } from '../guard/allow-list.js';
import { applyEdits, type Edit, textOf } from '../guard/edits.js';
import { type Exposure, exposures } from '../guard/exposure.js';
import { fullName } from '../guard/names.js';
import { parseExpression, parseQuery } from '../guard/parse.js';
import type { Policy } from '../guard/policy.js';
import { quotedStrings } from '../guard/quoted-strings.js';
import type { Reading } from '../guard/reading.js';
import { resolve } from '../guard/resolve.js';
import { cteEdits, tableEdits } from '../guard/rewrite.js';
import { isToken, type Token, tokenize } from '../guard/tokens.js';
import { withZoneCalls, zoneCalls } from '../guard/zone-calls.js';
import { didYouMean } from '../nearest.js';
import { Problem } from '../problem.js';
import { bindValues } from './bind-values.js';

/** A condition on one table's rows, checked against the schema. */
export interface RowRule {
  /** The attributes it needs: `region`, `user.email`. */
  readonly attributes: readonly string[];
  /** In parentheses. It holds for no row when an attribute has no value. */
  bind(valuesOf: (attribute: string) => readonly string[]): string;
}

interface Slot {
  readonly attribute: string;
  /** Token positions, half-open. */
  readonly from: number;
  readonly to: number;
}

export const NO_ROWS = '(1 = 0)';

/** Throws a `Problem` that says what is wrong with the rule. */
export function compileRule(source: string, table: Table, schema: Schema, dialect: Dialect): RowRule {
  const written = tokenize(source, dialect.grammar);
  const slots = findSlots(written);
  const { tokens: plain } = parseExpression(
    applyEdits(
      written,
      slots.map((slot) => ({ ...slot, text: "''" })),
    ),
    dialect.grammar,
  );
  const start = `SELECT 1 FROM ${fullName(table, dialect)} WHERE `;
  const parsed = parseQuery(`${start}(${applyEdits(plain, [])})`, dialect.grammar);
  checkAllowed(parsed, dialect.grammar);
  const reading = resolve(parsed, openPolicy(schema, dialect));
  const strings = quotedStrings(reading, dialect);
  const stray = [...reading.references.values()].find(({ fields }) => fields.length === 0)?.path;
  if (stray) {
    const name = stray.map((part) => part.name).join('.');
    const known = reading.uses.flatMap((use) => use.policy.table.columns.map((column) => column.name));
    throw new Problem('sql_invalid', `Unknown column "${name}".${didYouMean(name, known)}`);
  }

  const offset = parsed.tokens.length - plain.length - 1;
  const exposed = exposures(reading, schema);
  const [own, ...others] = exposed as [Exposure, ...Exposure[]];
  const calls = zoneCalls(reading, exposed, schema);
  const fixed = [
    ...strings,
    ...shiftsInPlace(own, reading),
    ...tableEdits(reading, others, dialect),
    ...cteEdits(reading),
  ];
  const condition = { from: offset - 1, to: parsed.tokens.length };
  let shrunk = 0;
  const placed = slots.map(({ attribute, from, to }) => {
    const at = offset + from - shrunk;
    shrunk += to - from - 1;
    return { attribute, at };
  });
  const attributes = [...new Set(slots.map((slot) => slot.attribute))];
  return {
    attributes,
    bind(valuesOf) {
      if (attributes.some((attribute) => valuesOf(attribute).length === 0)) return NO_ROWS;
      const alternatives = bindValues(placed, parsed.tokens, valuesOf, dialect).map((edits) =>
        applyEdits(parsed.tokens, withZoneCalls([...fixed, ...edits], calls, parsed.tokens), condition),
      );
      return alternatives.length === 1 ? alternatives.join('') : `(${alternatives.join(' OR ')})`;
    },
  };
}

/** The rule's own table cannot be put in a subquery, so its columns are converted where they stand. */
function shiftsInPlace({ use, shifts }: Exposure, { references, tokens }: Reading): Edit[] {
  return [...references].flatMap(([from, { source, fields, path }]) => {
    const column = source?.use === use ? fields[0]?.origins[0]?.column.column : undefined;
    const shift = column && shifts.get(column);
    const to = (path.at(-1)?.token ?? from) + 1;
    return shift ? { from, to, text: shift.read(textOf(tokens, from, to)) } : [];
  });
}

function findSlots(tokens: readonly Token[]): Slot[] {
  return tokens.flatMap((token, from) => {
    const name = tokens[from + 1];
    if (token.text !== ':' || name?.kind !== 'word' || name.from !== token.to) return [];
    const field = name.text === 'user' && isToken(tokens[from + 2], '.') ? tokens[from + 3] : undefined;
    return { attribute: field ? `user.${field.text}` : name.text, from, to: from + (field ? 4 : 2) };
  });
}

/** A rule is the admin's own SQL, and reads the tables as they are. */
function openPolicy(schema: Schema, dialect: Dialect): Policy {
  return {
    schema,
    dialect,
    joins: [],
    forTable: (table) => ({
      table,
      rows: true,
      filter: true,
      columns: table.columns.map((column) => ({ column, sensitive: false, present: true, clear: true })),
    }),
    refusal: (_, written) => new Problem('unknown_table', `Unknown table "${written}".`),
  };
}
