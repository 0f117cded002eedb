import { readFileSync } from 'node:fs';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { type PlainProblemCode, problemDetail, problemMessage } from '../problem.js';
import type { ProblemDetail } from '../problems/definition.js';
import { ConfigError, type ConfigMistake, type Diagnostic } from './diagnostic.js';
import { issueMistakes, yamlIssueMessage } from './schema-issue.js';

interface YamlFile<T> {
  readonly value: T;
  /** The file is empty, which can happen while an editor is saving it. */
  readonly isBlank: boolean;
  /** Finds the file and line of a mistake that is detected later. */
  locate(mistake: ConfigMistake): Diagnostic;
}

const readErrorCodes: Readonly<Record<string, PlainProblemCode | undefined>> = {
  ERR_ENCODING_INVALID_ENCODED_DATA: 'config_file_not_utf8',
  ENOENT: 'config_file_missing',
  EISDIR: 'config_file_is_folder',
};

/** `007`, `+8613800000000`, `1E5` and an 18-digit id are codes, which reading them as numbers would change. */
const numericCodePattern = /^(0\w|\+|\d+E\d+$|\d{16})/;

/** The most likely fix for a line that does not parse. */
const syntaxAdvice: readonly (readonly [RegExp, PlainProblemCode])[] = [
  [/^ *\t/, 'yaml_has_tab'],
  [/[\u00a0\u3000]/, 'yaml_has_odd_space'],
  [/^```/, 'yaml_has_code_fence'],
  [/^[\s-]*\w+：/, 'yaml_has_wide_colon'],
  [/^[^#"']*[{[][^"']*\$\{/, 'yaml_variable_unquoted'],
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
  const at = (offset: number, cause: ProblemDetail): Diagnostic => ({
    file,
    line: lines.linePos(offset).line || 1,
    ...problemMessage(cause),
  });
  const locate = (mistake: ConfigMistake): Diagnostic => {
    const { path, detail } = mistake;
    const cause = path.length > 0 ? problemDetail('at_key', { path: path.join('.'), cause: detail }) : detail;
    return { ...at(findPathOffset(document, path), cause), mistake };
  };

  // One typo causes several parser errors, so each line is reported once.
  const syntaxErrors = new Map<number, Diagnostic>();
  const addSyntaxError = (offset: number, cause: ProblemDetail): void => {
    const plain = at(offset, cause);
    // The parser may report the line before or after the typo.
    const advised = [plain.line, plain.line + 1, plain.line - 1].flatMap((line) => {
      const written = text.slice(lines.lineStarts[line - 1] ?? text.length, lines.lineStarts[line]);
      return syntaxAdvice
        .filter(([pattern]) => pattern.test(written))
        .map(([, advice]) => ({ file, line, ...problemMessage(advice) }));
    });
    const [found = plain] = advised;
    if (!syntaxErrors.has(found.line)) syntaxErrors.set(found.line, found);
  };
  for (const { pos, message } of document.errors)
    addSyntaxError(pos[0], problemDetail('yaml_invalid', { text: message }));
  visit(document, {
    Alias(_key, alias) {
      if (!alias.resolve(document))
        addSyntaxError(alias.range?.[0] ?? 0, problemDetail('yaml_alias_unquoted', { name: alias.source }));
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
    throw new ConfigError([at(0, problemDetail('yaml_invalid', { text: (error as Error).message }))]);
  }
}

/** Returns the parsed value, or the mistakes. */
export function parseWithSchema<S extends z.ZodType>(
  content: unknown,
  schema: S,
): { value?: z.output<S>; mistakes: ConfigMistake[] } {
  const { data, error } = schema.safeParse(content, { error: yamlIssueMessage });
  return { value: data, mistakes: error?.issues.flatMap(issueMistakes) ?? [] };
}

export function sortByLine(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted((a, b) => a.line - b.line);
}

export function readTextFile(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, '\n');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const known = readErrorCodes[code ?? ''];
    const cause = known ? problemMessage(known) : problemMessage('config_file_unreadable', { text: message });
    throw new ConfigError([{ file, line: 1, ...cause }]);
  }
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
