import { appendFileSync, chmodSync, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { Problem } from '../problem.js';
import { readText } from './yaml-file.js';

/** The variables in a folder's `.env`. */
export function readEnvFile(folder: string): NodeJS.ProcessEnv {
  // Node 20 takes a line with no `=`, even one of spaces alone, for the start of the next name.
  const entries = Object.entries(parseEnv(textIn(folder)));
  return Object.fromEntries(entries.map(([name, value]) => [name.replace(/^.*\n\s*(export )?/s, ''), value]));
}

export interface EnvEdit {
  /** Keeps a secret, and gives the `${NAME}` that stands for it. A name that holds something else is left alone. */
  keep(name: string, value: string): string;
  /** Adds what is new to the file, which only its owner may then read. Says whether there is any secret. */
  save(): boolean;
}

export function editEnvFile(folder: string, environment: NodeJS.ProcessEnv): EnvEdit {
  const known = readEnvFile(folder);
  const lines: string[] = [];
  let used = false;
  return {
    keep(wanted, value) {
      let name = wanted;
      const isTaken = (): boolean =>
        [known[name], environment[name]].some((held) => held !== undefined && held !== value);
      for (let count = 2; isTaken(); count++) name = `${wanted}_${count}`;
      if (known[name] === undefined) lines.push(lineFor(name, value));
      known[name] = value;
      used = true;
      return `\${${name}}`;
    },
    save() {
      if (!used) return false;
      const file = resolve(folder, '.env');
      const gap = /[^\n]$/.test(textIn(folder)) ? '\n' : '';
      appendFileSync(file, '', { mode: 0o600 });
      chmodSync(file, 0o600);
      appendFileSync(file, gap + lines.join(''));
      return true;
    },
  };
}

function textIn(folder: string): string {
  const file = resolve(folder, '.env');
  return existsSync(file) ? readText(file) : '';
}

/** The format has no escapes, so the quotes are those that the value survives. Single ones stop a shell's expansion too. */
function lineFor(name: string, value: string): string {
  const quotes = /^[\w.-]+$/.test(value) ? [''] : ["'", '`', '"'];
  const line = quotes
    .map((quote) => `${name}=${quote}${value}${quote}\n`)
    .find((each) => parseEnv(each)[name] === value);
  if (!line)
    throw new Problem('bad_request', `${name} holds all three kinds of quotation mark, which .env cannot keep.`);
  return line;
}
