import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { packagePath } from '../../src/base/package-path.js';

interface SpawnCommandOptions {
  readonly cwd: string;
  readonly input?: string;
  readonly env?: Record<string, string>;
}

/** The built command, with none of the developer's own settings. */
export const spawnCommand = (args: string[], { cwd, env }: SpawnCommandOptions) =>
  spawn(process.execPath, [packagePath('dist/src/main.js'), ...args], {
    cwd,
    env: { PATH: process.env.PATH, DOCKER_HOST: 'unix:///nonexistent/docker.sock', ...env },
  });

export async function runCommand(args: string[], options: SpawnCommandOptions) {
  const child = spawnCommand(args, options);
  child.stdin.on('error', () => {}).end(options.input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return {
    stdout,
    stderr,
    code,
    lines: () =>
      stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}
