import { type PlainProblemCode, Problem } from '../base/problem.js';

/** For firewalls that drop packets, where the system would wait for minutes. */
export const connectTimeoutMs = 10_000;

const networkErrorCodes: Readonly<Record<string, PlainProblemCode>> = {
  ECONNREFUSED: 'connection_refused',
  ENOENT: 'socket_missing',
  ENOTFOUND: 'host_unknown',
  EAI_AGAIN: 'host_lookup_failed',
  EHOSTUNREACH: 'host_unreachable',
  ENETUNREACH: 'host_unreachable',
  ETIMEDOUT: 'connection_timed_out',
};

/** For an error that did not come from the server. Its text may hold an address or an account, so none is passed on. */
export function unreachableProblem(error: Error & { readonly code?: string | undefined }): Problem {
  return new Problem(networkErrorCodes[error.code ?? ''] ?? classifyConnectionError(error.message));
}

export function isTlsFailure(error: Error & { readonly code?: string | undefined }): boolean {
  return /^HANDSHAKE_(NO_)?SSL|^ERR_SSL|^EPROTO$/.test(error.code ?? '') || /not support SSL/.test(error.message);
}

function classifyConnectionError(message: string): PlainProblemCode {
  if (/certificate|altnames/i.test(message)) return 'tls_certificate_invalid';
  if (/not support (ssl|secure)/i.test(message)) return 'tls_not_offered';
  if (/\b(ssl|tls)\b/i.test(message)) return 'tls_handshake_failed';
  if (/timeout/i.test(message)) return 'connection_timed_out';
  return 'connection_lost';
}

/** For clients that have no limit of their own on connecting and logging in. `giveUp` must free the connection. */
export async function withinConnectTimeout<T>(
  connecting: Promise<T>,
  giveUp?: () => void,
  timeoutMs: number = connectTimeoutMs,
): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Problem('connection_timed_out')), timeoutMs);
  });
  try {
    return await Promise.race([connecting, late]);
  } catch (error) {
    giveUp?.();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** One table that cannot be read must not fail the whole schema. */
export function noRowsIfUnreadable(error: unknown): never[] {
  if (error instanceof Problem && (error.code === 'database_denied' || error.code === 'query_failed')) return [];
  throw error;
}

export function queryTimeoutProblem(timeoutMs?: number): Problem {
  return timeoutMs === undefined
    ? new Problem('query_stopped_by_server')
    : new Problem('query_timed_out', { seconds: timeoutMs / 1000 });
}

export function loginRefusedProblem(): Problem {
  return new Problem('login_refused');
}

export function tooManyConnectionsProblem(): Problem {
  return new Problem('too_many_connections');
}

export function databaseMissingProblem(name: string): Problem {
  return new Problem('database_not_found', { name });
}

export function readOnlyProblem(): Problem {
  return new Problem('connection_read_only');
}

export function permissionDeniedProblem(): Problem {
  return new Problem('account_may_not_read');
}

export function outOfMemoryProblem(): Problem {
  return new Problem('query_out_of_memory');
}
