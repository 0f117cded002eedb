import { readFileSync } from 'node:fs';
import type { z } from 'zod';
import { ConfigError, type Diagnostic } from '../../base/config-file/diagnostic.js';
import { isYamlMap } from '../../base/config-file/yaml-text.js';
import { parseJsonOrUndefined } from '../../base/parse-json.js';
import { UsageError, usageMessage } from '../../base/problem.js';

interface NumberedLine {
  readonly line: number;
  readonly text: string;
}

const maxMistakes = 20;

/** The lines that are not blank. The last is whatever follows the last line break, even if that is nothing. */
export function readNumberedLines(file: string): NumberedLine[] {
  const lines = readUtf8File(file).split('\n');
  return lines.flatMap((text, at) =>
    text.trim() || at === lines.length - 1 ? { line: at + 1, text: text.trim() } : [],
  );
}

/** Throws a `ConfigError` that names the lines which are not what the schema says. */
export function parseJsonLines<T>(
  file: string,
  lines: readonly NumberedLine[],
  schema: z.ZodType<T>,
): (T & { line: number })[] {
  const mistakes: Diagnostic[] = [];
  const values = lines.flatMap(({ line, text }) => {
    if (!text) return [];
    const json = parseJsonOrUndefined(text);
    const parsed = schema.safeParse(json);
    if (parsed.success) return [{ ...parsed.data, line }];
    const messages = isYamlMap(json)
      ? parsed.error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
      : ['This is not a JSON object. Write one whole object on each line, with no comma after it.'];
    mistakes.push(...messages.map((message) => ({ file, line, ...usageMessage(message) })));
    return [];
  });
  throwIfAnyMistakes(mistakes);
  return values;
}

export function throwIfAnyMistakes(mistakes: readonly Diagnostic[]): void {
  if (mistakes.length > 0) throw new ConfigError(mistakes.slice(0, maxMistakes));
}

function readUtf8File(file: string): string {
  try {
    // A killed process can leave half a character at the end of the file. `stream` ignores it.
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file), { stream: true });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason = code?.startsWith('ERR_ENCODING') ? 'is not UTF-8; save it as UTF-8' : `cannot be read (${code})`;
    throw new UsageError(code === 'ENOENT' ? `There is no file ${file}.` : `${file} ${reason}.`);
  }
}
