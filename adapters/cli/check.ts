import { openRuntime } from '../../src/runtime.js';
import { checkWorkspace, type Item } from '../../src/workspace/check.js';
import { cardChannel } from '../card-channel.js';
import type { Parts } from './parts.js';
import { configFrom, type SourceOptions } from './source.js';

const marks: Record<Item['level'], string> = { ok: '✓', note: '·', error: '✗' };

/** Prints what `checkWorkspace` finds. Bots are asked who people are, but take no events. */
export async function check(options: SourceOptions, parts: Parts): Promise<number> {
  const loaded = await configFrom(options, parts);
  const runtime = await openRuntime(loaded, parts);
  try {
    const channels = new Map<string, ReturnType<typeof cardChannel>>();
    const unused = (): Promise<never> => Promise.reject(new Error('A check takes no events and draws no charts.'));
    for (const [name, bot] of Object.entries(loaded.config.bots)) {
      channels.set(
        name,
        cardChannel(
          await parts.openSurface(bot, { name, receive: unused, rasterize: unused, log: parts.log }),
          () => bot.agent,
        ),
      );
    }
    let errors = 0;
    for await (const { level, text } of checkWorkspace(loaded, { ...runtime, channels })) {
      process.stdout.write(`${marks[level]} ${text}\n`);
      errors += Number(level === 'error');
    }
    process.stdout.write(errors > 0 ? `\n${errors} to mend.\n` : '\nNo mistakes found.\n');
    return errors > 0 ? 2 : 0;
  } finally {
    await runtime.close();
  }
}
