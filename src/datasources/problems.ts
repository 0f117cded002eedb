import { Problem } from '../base/problem.js';

/** For firewalls that drop packets, where the system would wait for minutes. */
export const connectTimeoutMs = 10_000;

const networkErrorMessages: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'The database server refused the connection.',
  ENOENT: "The database server's socket does not exist.",
  ENOTFOUND: "The database server's host name is unknown.",
  EAI_AGAIN: "The database server's host name could not be looked up.",
  EHOSTUNREACH: 'There is no route to the database server.',
  ENETUNREACH: 'There is no route to the database server.',
  ETIMEDOUT: 'The database server did not answer in time.',
};

/** For an error that did not come from the server. Its text may hold an address or an account, so none is passed on. */
export function unreachableProblem(error: Error & { readonly code?: string | undefined }): Problem {
  return new Problem(
    'database_unreachable',
    networkErrorMessages[error.code ?? ''] ?? describeConnectionError(error.message),
  );
}

export function isTlsFailure(error: Error & { readonly code?: string | undefined }): boolean {
  return /^HANDSHAKE_(NO_)?SSL|^ERR_SSL|^EPROTO$/.test(error.code ?? '') || /not support SSL/.test(error.message);
}

function describeConnectionError(message: string): string {
  if (/certificate|altnames/i.test(message)) return "The database server's TLS certificate could not be verified.";
  if (/not support (ssl|secure)/i.test(message)) return 'The database server does not offer TLS.';
  if (/\b(ssl|tls)\b/i.test(message)) return 'The TLS handshake with the database server failed.';
  if (/timeout/i.test(message)) return 'The database server did not answer in time.';
  return 'The connection to the database was lost.';
}

export function queryTimeoutProblem(timeoutMs?: number): Problem {
  const limit = timeoutMs === undefined ? 'its time limit' : `${timeoutMs / 1000} s`;
  return new Problem('query_timeout', `The query was stopped after ${limit}.`);
}

export function loginRefusedProblem(): Problem {
  return new Problem('database_login', 'The database refused the user name or password, or wants TLS (sslmode).');
}

export function tooManyConnectionsProblem(): Problem {
  return new Problem('database_unreachable', 'The database server has too many connections.');
}

export function databaseMissingProblem(name: string): Problem {
  return new Problem('database_missing', `The database ${name} does not exist.`);
}

export function readOnlyProblem(): Problem {
  return new Problem('database_denied', 'The connection is read-only, and runs one query at a time.');
}

export function permissionDeniedProblem(): Problem {
  return new Problem('database_denied', "The datasource's database account may not read this.");
}

export function outOfMemoryProblem(): Problem {
  return new Problem('result_too_large', 'The query needs more memory than the database may use.');
}
