import { readFileSync } from 'node:fs';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { didYouMean } from '../nearest.js';
import { ConfigError, type Diagnostic, type Mistake } from './diagnostic.js';

interface YamlFile<T> {
  readonly value: T;
  /** It has no text at all, as while an editor is saving it. */
  readonly blank: boolean;
  /** Gives a mistake that is found later its file and line. */
  locate(mistake: Mistake): Diagnostic;
}

const unreadable: Readonly<Record<string, string>> = {
  ERR_ENCODING_INVALID_ENCODED_DATA: 'The file is not UTF-8 text; save it as UTF-8.',
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
};

const expectations: Readonly<Record<string, string>> = {
  boolean: 'Write true or false.',
  number: 'Write a number, in digits alone.',
  array: 'Write a list, such as [a, b].',
  object: 'Write keys and values, such as `key: value`, with a space after each colon.',
};

/** `007`, `+8613800000000`, `1E5` and an 18-digit id are codes, which reading them as numbers would change. */
const isCode = /^(0\w|\+|\d+E\d+$|\d{16})/;

/** What a line that does not parse most likely needs. */
const syntaxAdvice: readonly (readonly [RegExp, string])[] = [
  [/^ *\t/, 'Indent with spaces, not tabs.'],
  [/[\u00a0\u3000]/, 'This line has a no-break or full-width space. Type a plain one in its place.'],
  [/^```/, 'Remove the ``` lines around the YAML.'],
  [/^[\s-]*\w+：/, 'Write a plain colon and a space in place of the full-width colon.'],
  [/^[^#"']*[{[][^"']*\$\{/, `Inside { } or [ ], put double quotes around a value that holds \${NAME}.`],
];

/** Text that can stand wherever a YAML file's path does. Its mistakes are placed in `label`. */
export function inlineYaml(label: string, text: string): string {
  return `data:${label},${text}`;
}

/** Reads and checks a YAML file, or throws a `ConfigError`. */
export function readYamlFile<S extends z.ZodType>(file: string, schema: S): YamlFile<z.output<S>> {
  const { value: content, locate, blank } = readYaml(file);
  const { value, mistakes } = fitted(content, schema);
  if (mistakes.length > 0) throw new ConfigError(byLine(mistakes.map(locate)));
  return { value: value as z.output<S>, locate, blank };
}

/** A file's content as it stands. Throws a `ConfigError` if it is not YAML. */
export function readYaml(source: string): YamlFile<unknown> {
  const lines = new LineCounter();
  const [, file = source, text = readText(source)] = /^data:(\w+),(.*)$/s.exec(source) ?? [];
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const at = (offset: number, message: string): Diagnostic => ({
    file,
    line: lines.linePos(offset).line || 1,
    message,
  });
  const locate = (mistake: Mistake): Diagnostic => {
    const { path, message } = mistake;
    return { ...at(offsetOf(document, path), path.length > 0 ? `${path.join('.')}: ${message}` : message), mistake };
  };

  // One slip makes the parser stumble several times, so a line is reported once.
  const slips = new Map<number, Diagnostic>();
  const slip = (offset: number, message: string): void => {
    const plain = at(offset, message);
    // The parser may stumble on the line before the slip, or on the one after it.
    const advised = [plain.line, plain.line + 1, plain.line - 1].flatMap((line) => {
      const written = text.slice(lines.lineStarts[line - 1] ?? text.length, lines.lineStarts[line]);
      return syntaxAdvice
        .filter(([pattern]) => pattern.test(written))
        .map(([, advice]) => ({ file, line, message: advice }));
    });
    const [found = plain] = advised;
    if (!slips.has(found.line)) slips.set(found.line, found);
  };
  for (const { pos, message } of document.errors) slip(pos[0], message);
  visit(document, {
    Alias(_key, alias) {
      if (!alias.resolve(document)) slip(alias.range?.[0] ?? 0, `Put quotes around *${alias.source}.`);
    },
    Scalar(_key, scalar) {
      if (typeof scalar.value === 'number' && isCode.test(scalar.source ?? '')) scalar.value = scalar.source;
    },
  });
  if (slips.size > 0) throw new ConfigError([...slips.values()]);
  try {
    return { value: document.toJS() ?? {}, locate, blank: text.trim() === '' };
  } catch (error) {
    // A merge of something that is no map, or aliases that multiply without end.
    throw new ConfigError([at(0, (error as Error).message)]);
  }
}

/** The content as the schema reads it, or else what is wrong with it. */
export function fitted<S extends z.ZodType>(content: unknown, schema: S): { value?: z.output<S>; mistakes: Mistake[] } {
  const { data, error } = schema.safeParse(content, { error: wordIssue });
  return { value: data, mistakes: error?.issues.flatMap(mistakesOf) ?? [] };
}

export function byLine(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted((a, b) => a.line - b.line);
}

export function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, '\n');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new ConfigError([{ file, line: 1, message: unreadable[code ?? ''] ?? message }]);
  }
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'This key is required.';
  if (issue.code === 'invalid_type' && issue.input === null) return 'Give it a value, or remove the key.';
  if (issue.code === 'invalid_type' && issue.expected === 'string' && typeof issue.input !== 'object')
    return 'Put quotes around this text.';
  if (issue.code === 'invalid_type' && Object.hasOwn(expectations, issue.expected)) return expectations[issue.expected];
  if (issue.code !== 'unrecognized_keys') return undefined;
  const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
  return issue.keys
    .map((key) => `Unknown key.${didYouMean(key, known) || ` Known keys: ${known.join(', ')}.`}`)
    .join('\n');
}

function mistakesOf(issue: z.core.$ZodIssue): Mistake[] {
  if (issue.code !== 'unrecognized_keys') return [issue];
  const messages = issue.message.split('\n');
  return issue.keys.map((key, index) => ({ path: [...issue.path, key], message: messages[index] ?? issue.message }));
}

/** Where the deepest part of the path that the file has begins. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const part of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(part))
      : undefined;
    const marker = isSeq(node) ? node.items[Number(part)] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}
