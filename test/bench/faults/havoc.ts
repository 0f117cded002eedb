import { setTimeout as sleep } from 'node:timers/promises';
import { openStoreEngine } from '../../../src/store/sqlite.js';
import { Served } from '../../fakes/model.js';
import { echo, until } from './chats.js';
import type { Deployment } from './deployment.js';

/** Breaks things as the run goes on. `progress` is the share of it that is done, so a slow machine meets as many faults. */
export function wreakHavoc(
  deployment: Deployment,
  workers: number,
  kills: number,
  random: () => number,
  progress: () => number,
) {
  const { fakes, model, relays, redis } = deployment;
  const done = { sigkills: 0, sigterms: 0, redisRestarts: 0, connectionDrops: 0, modelFaults: 0, platformFaults: 0 };
  const pickUpsMs: number[] = [];
  const pick = <T>(items: readonly T[]) => items[Math.floor(random() * items.length)];

  model.otherwise(async (call) => {
    await sleep(200 * random());
    if (random() > 0.06) return echo(call);
    done.modelFaults++;
    return new Served(pick([{ status: 429 }, { status: 429 }, { status: 500 }, { status: 500 }, { hang: true }]));
  });
  for (const fake of fakes) {
    fake.chaos(() => {
      if (random() > 0.04) return undefined;
      done.platformFaults++;
      return pick(['429', '429', '500', '500', 'lost', 'lost', 'hang'] as const);
    });
  }

  async function repeatedly(times: number, act: (time: number) => Promise<unknown>) {
    for (let time = 0; time < times; time++) {
      const at = (0.9 * (time + 0.2 + 0.8 * random())) / times;
      await until(() => progress() >= at, Number.POSITIVE_INFINITY);
      if (progress() < 1) await act(time);
    }
  }

  async function kill(time: number) {
    const gentle = workers > 0 && time % 6 === 5;
    const killedAt = performance.now();
    const { ready, code } = await deployment.kill(Math.floor(random() * (workers + 1)), gentle ? 'SIGTERM' : 'SIGKILL');
    done[gentle ? 'sigterms' : 'sigkills']++;
    if (gentle && code !== 0) deployment.crashes.push(`Exit code ${code} after SIGTERM`);
    if (workers === 0) pickUpsMs.push((await pickUp(deployment.storeUrl)) - killedAt);
    await ready;
  }

  const finished = Promise.all([
    repeatedly(kills, kill),
    repeatedly(redis ? Math.ceil(kills / 4) : 0, async () => {
      await redis?.stop();
      await sleep(3000 * random());
      await redis?.start();
      done.redisRestarts++;
    }),
    repeatedly(2 * kills, async (time) => {
      const relay = relays[time % relays.length];
      relay.cut();
      // Now and then for longer than the store's own retries last.
      await sleep(time % 10 === 9 ? 5000 : 300 * random());
      relay.mend();
      done.connectionDrops++;
    }),
  ]);
  return finished.then(() => ({
    ...done,
    ...(workers === 0 && { slowestPickUpMs: Math.round(Math.max(...pickUpsMs)) }),
  }));
}

/** When every turn that the dead process held has been claimed again. */
async function pickUp(url: string) {
  const { db } = await openStoreEngine(url);
  const held = db.selectFrom('turns').select('lease').where('status', '!=', 'done').where('lease', 'is not', null);
  const leases = (await held.execute()).map(({ lease }) => lease);
  await until(async () => !(await held.execute()).some(({ lease }) => leases.includes(lease)), 120_000);
  await db.destroy();
  return performance.now();
}
