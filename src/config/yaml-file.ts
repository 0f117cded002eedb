import { readFileSync } from 'node:fs';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { didYouMean } from '../nearest.js';
import { ConfigError, type Diagnostic, type Mistake } from './diagnostic.js';

export interface YamlFile<T> {
  readonly value: T;
  /** Gives a mistake that is found later its file and line. */
  locate(mistake: Mistake): Diagnostic;
}

/** Reads and checks a YAML file, or throws a `ConfigError`. With `environment`, `${NAME}` in values is filled in. */
export function readYamlFile<S extends z.ZodType>(
  file: string,
  schema: S,
  environment?: NodeJS.ProcessEnv,
): YamlFile<z.output<S>> {
  const lines = new LineCounter();
  const document = parseDocument(readText(file), { lineCounter: lines, prettyErrors: false, merge: true });
  const at = (offset: number, message: string): Diagnostic => ({
    file,
    line: lines.linePos(offset).line || 1,
    message,
  });
  const locate = ({ path, message }: Mistake): Diagnostic =>
    at(offsetOf(document, path), path.length > 0 ? `${path.join('.')}: ${message}` : message);

  const diagnostics = document.errors.map((error) => at(error.pos[0], error.message));
  visit(document, {
    Alias(_key, alias) {
      if (!alias.resolve(document)) diagnostics.push(at(alias.range?.[0] ?? 0, `Put quotes around *${alias.source}.`));
    },
    Scalar(_key, scalar) {
      if (!environment || typeof scalar.value !== 'string') return;
      scalar.value = scalar.value.replace(/\$\{(\w+)\}/g, (whole, name: string) => {
        if (!environment[name])
          diagnostics.push(at(scalar.range?.[0] ?? 0, `${name} is not set in the environment or in .env.`));
        return environment[name] ?? whole;
      });
    },
  });
  if (diagnostics.length > 0) throw new ConfigError(diagnostics);

  const parsed = schema.safeParse(document.toJS() ?? {}, { error: wordIssue });
  if (parsed.success) return { value: parsed.data, locate };
  throw new ConfigError(
    parsed.error.issues
      .flatMap(mistakesOf)
      .map(locate)
      .sort((a, b) => a.line - b.line),
  );
}

function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    const message =
      error instanceof TypeError ? 'The file is not UTF-8 text; save it as UTF-8.' : (error as Error).message;
    throw new ConfigError([{ file, line: 1, message }]);
  }
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'This key is required.';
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
