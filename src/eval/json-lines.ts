import { readFileSync } from 'node:fs';
import type { z } from 'zod';
import { ConfigError, type Diagnostic } from '../config/diagnostic.js';
import { Problem } from '../problem.js';

interface Line {
  readonly line: number;
  readonly text: string;
}

const mostMistakes = 20;

/** The lines that are not blank. The last is whatever follows the last line break, even if that is nothing. */
export function linesIn(file: string): Line[] {
  const lines = textIn(file).split('\n');
  return lines.flatMap((text, at) =>
    text.trim() || at === lines.length - 1 ? { line: at + 1, text: text.trim() } : [],
  );
}

/** Throws a `ConfigError` that names the lines which are not what the schema says. */
export function parseLines<T>(file: string, lines: readonly Line[], schema: z.ZodType<T>): (T & { line: number })[] {
  const mistakes: Diagnostic[] = [];
  const values = lines.flatMap(({ line, text }) => {
    if (!text) return [];
    const json = jsonIn(text);
    const parsed = schema.safeParse(json);
    if (parsed.success) return [{ ...parsed.data, line }];
    const messages =
      typeof json === 'object' && json !== null && !Array.isArray(json)
        ? parsed.error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
        : ['This is not a JSON object. Write one whole object on each line, with no comma after it.'];
    mistakes.push(...messages.map((message) => ({ file, line, message })));
    return [];
  });
  refuseAny(mistakes);
  return values;
}

export function refuseAny(mistakes: readonly Diagnostic[]): void {
  if (mistakes.length > 0) throw new ConfigError(mistakes.slice(0, mostMistakes));
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function textIn(file: string): string {
  try {
    // A kill can end a file inside a character, and `stream` leaves such a tail out.
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file), { stream: true });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason = code?.startsWith('ERR_ENCODING') ? 'is not UTF-8; save it as UTF-8' : `cannot be read (${code})`;
    throw new Problem('bad_request', code === 'ENOENT' ? `There is no file ${file}.` : `${file} ${reason}.`);
  }
}
