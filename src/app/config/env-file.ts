import { appendFileSync, chmodSync, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { readTextFile } from '../../base/config-file/yaml-file.js';
import { UsageError } from '../../base/problem.js';

/** The variables in a folder's `.env`. */
export function readEnvFile(folder: string): NodeJS.ProcessEnv {
  // Node 20 treats a line without `=`, even one with only spaces, as the start of the next variable's name.
  const entries = Object.entries(parseEnv(readEnvText(folder)));
  return Object.fromEntries(entries.map(([name, value]) => [name.replace(/^.*\n\s*(export )?/s, ''), value]));
}

export interface EnvFileEditor {
  /**
   * Adds a secret and returns its `${NAME}` reference. If the name already has another value, a numbered name is used.
   */
  addSecret(name: string, value: string): string;
  /** Appends the new variables and makes the file readable by its owner only. Returns whether any secret was used. */
  save(): boolean;
}

export function editEnvFile(folder: string, environment: NodeJS.ProcessEnv): EnvFileEditor {
  const known = readEnvFile(folder);
  const lines: string[] = [];
  let used = false;
  return {
    addSecret(preferredName, value) {
      let name = preferredName;
      const isTaken = (): boolean =>
        [known[name], environment[name]].some((existing) => existing !== undefined && existing !== value);
      for (let count = 2; isTaken(); count++) name = `${preferredName}_${count}`;
      if (known[name] === undefined) lines.push(formatEnvLine(name, value));
      known[name] = value;
      used = true;
      return `\${${name}}`;
    },
    save() {
      if (!used) return false;
      const file = resolve(folder, '.env');
      const gap = /[^\n]$/.test(readEnvText(folder)) ? '\n' : '';
      appendFileSync(file, '', { mode: 0o600 });
      chmodSync(file, 0o600);
      appendFileSync(file, gap + lines.join(''));
      return true;
    },
  };
}

function readEnvText(folder: string): string {
  const file = resolve(folder, '.env');
  return existsSync(file) ? readTextFile(file) : '';
}

/**
 * The format has no escapes, so pick quotes that parse back to the same value. Single quotes also prevent shell
 * expansion.
 */
function formatEnvLine(name: string, value: string): string {
  const quotes = /^[\w.-]+$/.test(value) ? [''] : ["'", '`', '"'];
  const line = quotes
    .map((quote) => `${name}=${quote}${value}${quote}\n`)
    .find((each) => parseEnv(each)[name] === value);
  if (!line) throw new UsageError(`${name} holds all three kinds of quotation mark, which .env cannot keep.`);
  return line;
}
