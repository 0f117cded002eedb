import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A loopback TCP proxy in front of a shared server, so that a test can break only its own connections. */
export async function startTcpRelay(target: string) {
  const url = new URL(target);
  const [host, port] = [url.hostname, Number(url.port)];
  const sockets = new Set<Socket>();
  const state = { open: true, loseAnswerTo: undefined as RegExp | undefined, toRefuse: 0 };
  const server = createServer({ noDelay: true }, (client) => {
    if (!state.open || state.toRefuse-- > 0) return void client.destroy();
    const upstream = connect({ host, port, noDelay: true });
    for (const [socket, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => sockets.delete(socket) && other.destroy());
      socket.pipe(other);
    }
    client.on('data', (data) => {
      if (!state.loseAnswerTo?.test(data.toString('latin1'))) return;
      state.loseAnswerTo = undefined;
      upstream.unpipe(client).once('data', () => client.destroy());
      upstream.resume();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const drop = () => {
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: url.href,
    drop,
    /** Drops every connection, and refuses new ones until `mend`. */
    cut() {
      state.open = false;
      drop();
    },
    /** Refuses the next few connections, and keeps those that are open. */
    refuse: (toRefuse: number) => void Object.assign(state, { toRefuse }),
    mend: () => void Object.assign(state, { open: true }),
    /** The next request that matches reaches the server, and its answer is lost. It must not be under TLS. */
    loseAnswerTo: (request: RegExp) => void Object.assign(state, { loseAnswerTo: request }),
    async close() {
      drop();
      await once(server.close(), 'close');
    },
  };
}
