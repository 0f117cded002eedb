import type { Socket } from 'node:net';
import hive, { type HiveDriver } from 'hive-driver';
import { Problem } from '../../base/problem.js';
import type { ServerUrl } from '../connection/server-url.js';
import { tlsOptions } from '../connection/tls-options.js';
import { withinConnectTimeout } from '../problems.js';

interface ThriftStatus {
  readonly statusCode: number;
  readonly errorMessage?: string;
}

/** A failure that the server reports for a call or a statement. */
export class HiveError extends Error {}

export interface HiveConnection {
  readonly socket: Socket;
  /** Throws a `HiveError` for a failed call, and a `Problem` if the connection ends first. */
  call<Response extends { status: ThriftStatus }>(send: (service: HiveDriver) => Promise<Response>): Promise<Response>;
}

const { TCLIService, TCLIService_types: types } = hive.thrift;

/** Thrift's binary transport with a SASL PLAIN login, which serves HiveServer2's NONE, LDAP, PAM and CUSTOM. */
export async function openConnection({ host, port = 10_000, user, password, tls }: ServerUrl): Promise<HiveConnection> {
  const client = new hive.HiveClient(TCLIService, types).on('error', () => {});
  // The server refuses an empty password even where it checks none.
  const login = new hive.auth.PlainTcpAuthentication({ username: user, password: password || undefined });
  let socket!: Socket;
  const connecting = client.connect(
    { host, port, options: tls && ({ ssl: true, ...tlsOptions(tls, host) } as object) },
    undefined,
    {
      // The client library gives no other way to its socket.
      authenticate(transport) {
        const loggedIn = login.authenticate(transport);
        socket = transport.getTransport().setNoDelay().setKeepAlive(true, 30_000);
        return loggedIn;
      },
    },
  );
  // The library never settles a call whose connection has ended.
  const unlessClosed = <T>(pending: Promise<T>): Promise<T> =>
    new Promise((resolve, reject) => {
      const fail = (): void => reject(new Problem('connection_lost'));
      if (socket.destroyed) fail();
      socket.once('close', fail);
      pending.then(resolve, reject).finally(() => socket.off('close', fail));
    });
  await withinConnectTimeout(unlessClosed(connecting), () => socket.destroy()).catch((error: NodeJS.ErrnoException) => {
    // A server without TLS just hangs up on the handshake.
    throw tls && error.code === 'ECONNRESET' ? new Error('The server does not support SSL') : error;
  });
  const service = new hive.HiveDriver(types, client.getClient());
  return {
    socket,
    async call(send) {
      const response = await unlessClosed(send(service));
      const { statusCode, errorMessage } = response.status;
      if (statusCode === types.TStatusCode.INVALID_HANDLE_STATUS) throw new Problem('connection_lost');
      if (statusCode === types.TStatusCode.ERROR_STATUS) throw new HiveError(errorMessage);
      return response;
    },
  };
}
