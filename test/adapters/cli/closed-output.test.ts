import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { spawnCommand } from '../../support/command.js';
import { createFirm } from '../../support/firm.js';

it.each([['check'], ['sql', '--json', 'select 1'], ['--help']])(
  '%s ends quietly when nobody reads it',
  async (...args) => {
    const firm = await createFirm();
    onTestFinished(firm.remove);
    const child = spawnCommand([...args, '--config', firm.file], { cwd: tmpdir() });
    child.stdout.destroy();
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect({ stderr, code }).toEqual({ stderr: '', code: 141 });
  },
);
