import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { spawnCommand } from '../../support/command.js';
import { createSampleProject } from '../../support/sample-project.js';

it.each([['check'], ['sql', '--json', 'select 1'], ['--help']])(
  '%s ends quietly when nobody reads it',
  async (...args) => {
    const project = await createSampleProject();
    onTestFinished(project.remove);
    const child = spawnCommand([...args, '--config', project.file], { cwd: tmpdir() });
    child.stdout.destroy();
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect({ stderr, code }).toEqual({ stderr: '', code: 141 });
  },
);
