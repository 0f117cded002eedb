import { readFileSync } from 'node:fs';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { didYouMean } from '../closest-match.js';
import { ConfigError, type ConfigMistake, type Diagnostic } from './diagnostic.js';

interface YamlFile<T> {
  readonly value: T;
  /** The file is empty, which can happen while an editor is saving it. */
  readonly isBlank: boolean;
  /** Finds the file and line of a mistake that is detected later. */
  locate(mistake: ConfigMistake): Diagnostic;
}

const readErrorMessages: Readonly<Record<string, string>> = {
  ERR_ENCODING_INVALID_ENCODED_DATA: 'The file is not UTF-8 text; save it as UTF-8.',
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
};

const expectedTypeMessages: Readonly<Record<string, string>> = {
  boolean: 'Write true or false.',
  number: 'Write a number, in digits alone.',
  array: 'Write a list, such as [a, b].',
  object: 'Write keys and values, such as `key: value`, with a space after each colon.',
};

/** `007`, `+8613800000000`, `1E5` and an 18-digit id are codes, which reading them as numbers would change. */
const numericCodePattern = /^(0\w|\+|\d+E\d+$|\d{16})/;

/** The most likely fix for a line that does not parse. */
const syntaxAdvice: readonly (readonly [RegExp, string])[] = [
  [/^ *\t/, 'Indent with spaces, not tabs.'],
  [/[\u00a0\u3000]/, 'This line has a no-break or full-width space. Type a plain one in its place.'],
  [/^```/, 'Remove the ``` lines around the YAML.'],
  [/^[\s-]*\w+：/, 'Write a plain colon and a space in place of the full-width colon.'],
  [/^[^#"']*[{[][^"']*\$\{/, `Inside { } or [ ], put double quotes around a value that holds \${NAME}.`],
];

/** Wraps YAML text so that it can be passed in place of a file path. Its mistakes use `label` as the file name. */
export function inlineYaml(label: string, text: string): string {
  return `data:${label},${text}`;
}

/** Reads and checks a YAML file, or throws a `ConfigError`. */
export function readYamlFile<S extends z.ZodType>(file: string, schema: S): YamlFile<z.output<S>> {
  const { value: content, locate, isBlank } = readYaml(file);
  const { value, mistakes } = parseWithSchema(content, schema);
  if (mistakes.length > 0) throw new ConfigError(sortByLine(mistakes.map(locate)));
  return { value: value as z.output<S>, locate, isBlank };
}

/** Reads a file without validating it. Throws a `ConfigError` if it is not YAML. */
export function readYaml(source: string): YamlFile<unknown> {
  const lines = new LineCounter();
  const [, file = source, text = readTextFile(source)] = /^data:(\w+),(.*)$/s.exec(source) ?? [];
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const at = (offset: number, message: string): Diagnostic => ({
    file,
    line: lines.linePos(offset).line || 1,
    message,
  });
  const locate = (mistake: ConfigMistake): Diagnostic => {
    const { path, message } = mistake;
    return {
      ...at(findPathOffset(document, path), path.length > 0 ? `${path.join('.')}: ${message}` : message),
      mistake,
    };
  };

  // One typo causes several parser errors, so each line is reported once.
  const syntaxErrors = new Map<number, Diagnostic>();
  const addSyntaxError = (offset: number, message: string): void => {
    const plain = at(offset, message);
    // The parser may report the line before or after the typo.
    const advised = [plain.line, plain.line + 1, plain.line - 1].flatMap((line) => {
      const written = text.slice(lines.lineStarts[line - 1] ?? text.length, lines.lineStarts[line]);
      return syntaxAdvice
        .filter(([pattern]) => pattern.test(written))
        .map(([, advice]) => ({ file, line, message: advice }));
    });
    const [found = plain] = advised;
    if (!syntaxErrors.has(found.line)) syntaxErrors.set(found.line, found);
  };
  for (const { pos, message } of document.errors) addSyntaxError(pos[0], message);
  visit(document, {
    Alias(_key, alias) {
      if (!alias.resolve(document)) addSyntaxError(alias.range?.[0] ?? 0, `Put quotes around *${alias.source}.`);
    },
    Scalar(_key, scalar) {
      if (typeof scalar.value === 'number' && numericCodePattern.test(scalar.source ?? ''))
        scalar.value = scalar.source;
    },
  });
  if (syntaxErrors.size > 0) throw new ConfigError([...syntaxErrors.values()]);
  try {
    return { value: document.toJS() ?? {}, locate, isBlank: text.trim() === '' };
  } catch (error) {
    // Caused by merging a value that is not a map, or by too many alias expansions.
    throw new ConfigError([at(0, (error as Error).message)]);
  }
}

/** Returns the parsed value, or the mistakes. */
export function parseWithSchema<S extends z.ZodType>(
  content: unknown,
  schema: S,
): { value?: z.output<S>; mistakes: ConfigMistake[] } {
  const { data, error } = schema.safeParse(content, { error: formatIssue });
  return { value: data, mistakes: error?.issues.flatMap(issueToMistakes) ?? [] };
}

export function sortByLine(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted((a, b) => a.line - b.line);
}

export function readTextFile(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, '\n');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new ConfigError([{ file, line: 1, message: readErrorMessages[code ?? ''] ?? message }]);
  }
}

function formatIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'This key is required.';
  if (issue.code === 'invalid_type' && issue.input === null) return 'Give it a value, or remove the key.';
  if (issue.code === 'invalid_type' && issue.expected === 'string' && typeof issue.input !== 'object')
    return 'Put quotes around this text.';
  if (issue.code === 'invalid_type' && Object.hasOwn(expectedTypeMessages, issue.expected))
    return expectedTypeMessages[issue.expected];
  if (issue.code !== 'unrecognized_keys') return undefined;
  const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
  return issue.keys
    .map((key) => `Unknown key.${didYouMean(key, known) || ` Known keys: ${known.join(', ')}.`}`)
    .join('\n');
}

function issueToMistakes(issue: z.core.$ZodIssue): ConfigMistake[] {
  if (issue.code !== 'unrecognized_keys') return [issue];
  const messages = issue.message.split('\n');
  return issue.keys.map((key, index) => ({ path: [...issue.path, key], message: messages[index] ?? issue.message }));
}

/** The offset of the deepest part of the path that exists in the file. */
function findPathOffset(document: Document, path: readonly PropertyKey[]): number {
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
