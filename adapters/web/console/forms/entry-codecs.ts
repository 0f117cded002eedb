import type { FormValues } from '../../../../src/app/admin/setting-form.js';
import type { YamlPath } from '../../../../src/base/config-file/splice-yaml.js';
import { isYamlMap } from '../../../../src/base/config-file/yaml-text.js';

/** Converts between one value of a YAML entry and the form fields that show it. */
export interface EntryCodec {
  /** Where the value is in the entry. Left out, it is under the field's name. */
  readonly path?: YamlPath;
  /** Its default depends on other values, so what the form shows is always written. */
  readonly isAlwaysWritten?: boolean;
  show(name: string, stored: unknown): FormValues;
  /** Undefined removes the value. */
  read(name: string, values: FormValues, stored: unknown): unknown;
}

export const textCodec: EntryCodec = {
  show: (name, stored) => ({ [name]: joinWords(stored, ', ') }),
  read: (name, values) => values[name]?.trim() || undefined,
};

/** What is no number is kept as text, for the schema to refuse. */
export const numberCodec: EntryCodec = {
  ...textCodec,
  read: (name, { [name]: text }) => (text ? Number(text.replaceAll(',', '')) || text : undefined),
};

/** One item to a line. */
export const listCodec: EntryCodec = {
  show: (name, stored) => ({ [name]: joinWords(stored, '\n') }),
  read: (name, values) => orNothing(splitLines(values[name])),
};

export const wildcardListCodec: EntryCodec = {
  ...listCodec,
  read: (name, values) => (values[name]?.trim() === '*' ? '*' : orNothing(splitLines(values[name]))),
};

/** A tick box for a key that is true unless it says otherwise. */
export const allowedCodec: EntryCodec = {
  show: (name, stored) => ({ [name]: stored === false ? '' : 'yes' }),
  read: (name, values) => (values[name] ? undefined : false),
};

/** A tick box for each choice. */
export function ticksCodec(choices: readonly string[]): EntryCodec {
  return {
    isAlwaysWritten: true,
    show: (name, stored) => Object.fromEntries([stored ?? []].flat().map((choice) => [`${name}.${choice}`, 'yes'])),
    read: (name, values) => choices.filter((choice) => values[`${name}.${choice}`]),
  };
}

/** A map, as numbered rows. With `words`, each value is a list that is typed with commas. */
export function pairsCodec(valueKind: 'text' | 'words'): EntryCodec {
  const entriesOf = (stored: unknown): [string, unknown][] => Object.entries(isYamlMap(stored) ? stored : {});
  return {
    show: (name, stored) =>
      Object.fromEntries(
        entriesOf(stored).flatMap(([key, value], row) => [
          [`${name}.${row}.key`, key],
          [`${name}.${row}.value`, joinWords(value, ', ')],
        ]),
      ),
    read(name, values, stored) {
      const pairs = readPairRows(name, values).map(({ key, value }) => {
        // A row that was not edited stays as stored, also if a word in it has a comma or its key has spaces.
        const kept = entriesOf(stored).find(([each]) => each.trim() === key);
        if (kept && joinWords(kept[1], ', ').trim() === value) return kept;
        return [kept?.[0] ?? key, valueKind === 'text' ? value : splitLines(value.replace(/[,，、]/g, '\n'))];
      });
      return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
    },
  };
}

export interface PairRow {
  readonly row: number;
  readonly key: string;
  readonly value: string;
}

/** The rows that are not empty, in order. */
export function readPairRows(name: string, values: FormValues): PairRow[] {
  const rows = Object.keys(values).flatMap((field) => {
    const [owner, row] = field.split('.');
    return owner === name && /^\d{1,5}$/.test(row ?? '') ? Number(row) : [];
  });
  const typed = (row: number, part: string): string => values[`${name}.${row}.${part}`]?.trim() ?? '';
  return [...new Set(rows)]
    .sort((a, b) => a - b)
    .map((row) => ({ row, key: typed(row, 'key'), value: typed(row, 'value') }))
    .filter(({ key, value }) => key || value);
}

export function splitLines(text: string = ''): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

export function joinWords(stored: unknown, separator: string): string {
  return [stored ?? []].flat().join(separator);
}

function orNothing(items: string[]): string[] | undefined {
  return items.length > 0 ? items : undefined;
}
