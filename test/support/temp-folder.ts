import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runCommand } from './command.js';

/** Creates a folder with these files, and removes it when the test ends. */
export function createTempFolder(files: Record<string, string | Buffer> = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'tabletalk-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const path = (name: string) => join(cwd, name);
  const write = (name: string, content: string | Buffer) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    cwd,
    path,
    write,
    read: (name: string) => readFileSync(path(name), 'utf8'),
    run: (args: string[], env?: Record<string, string>, input?: string) => runCommand(args, { cwd, env, input }),
  };
}
