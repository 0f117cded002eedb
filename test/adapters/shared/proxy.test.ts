import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { createServer } from 'node:tls';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { chatFakes } from '../../fakes/chat-fakes.js';
import { isPrerequisiteMissing } from '../../support/prerequisites.js';
import { startProxy } from '../../support/proxy.js';
import { botOnFake } from './bot-on-fake.js';
import { answer } from './sample-cards.js';

const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=chat.test -keyout - -out -';
const pem = spawnSync('openssl', request.split(' ')).stdout;

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(isPrerequisiteMissing(pem?.length > 0, 'no openssl on PATH')).each(chatFakes)(
  '$platform',
  ({ startFake }) => {
    /** The fake speaks TLS under a name that only the proxy resolves, so whatever works has gone through it. */
    async function behindProxy() {
      let fakePort = 0;
      const front = createServer({ key: pem, cert: pem }, (client) => {
        const fake = connect(fakePort, '127.0.0.1').on('error', () => client.destroy());
        client.on('error', () => fake.destroy());
        client.pipe(fake).pipe(client);
      });
      await once(front.listen(0, '127.0.0.1'), 'listening');
      const proxy = await startProxy({ login: 'ann:secret' });
      onTestFinished(async () => {
        front.close();
        await proxy.close();
      });
      vi.stubEnv('HTTPS_PROXY', proxy.url);
      const target = `chat.test:${(front.address() as AddressInfo).port}`;
      function publicUrl(url: string) {
        fakePort = Number(new URL(url).port);
        return `https://${target}`;
      }
      const bot = await botOnFake((options) => startFake({ ...options, publicUrl }), { started: false });
      return { ...bot, proxy, target };
    }

    it('signs in, listens, posts, uploads and downloads through tunnels', async () => {
      vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
      const { fake, adapter, events, ana, place, proxy, target } = await behindProxy();
      await adapter.start();
      const file = { name: 'a.csv', bytes: Buffer.from('a,b\n'.repeat(50_000)) };
      await fake.say({ user: ana, file });
      const [shared] = events.flatMap((event) => (event.kind === 'message' ? event.files : []));
      expect((await adapter.download(shared, file.bytes.length)).equals(file.bytes)).toBe(true);
      await adapter.send(answer, place, { key: 'a' });
      await adapter.sendFile(file, place, { key: 'b' });
      expect(fake.messages.map(({ images, files }) => [images.length, files[0]?.bytes.length])).toEqual([
        [1, undefined],
        [0, file.bytes.length],
      ]);
      expect(new Set(proxy.passed.map((each) => `${each.method} ${each.target}`))).toEqual(
        new Set([`CONNECT ${target}`]),
      );
    });

    it('checks the certificate at the end of the tunnel', async () => {
      const { adapter } = await behindProxy();
      await expect(adapter.start()).rejects.toThrow(/could not be reached \(DEPTH_ZERO_SELF_SIGNED_CERT/);
    });

    it('says that the proxy refused its password', async () => {
      const { adapter, proxy } = await behindProxy();
      vi.stubEnv('HTTPS_PROXY', proxy.url.replace('secret', 'wrong'));
      await expect(adapter.start()).rejects.toThrow('407');
    });
  },
);
