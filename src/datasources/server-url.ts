import { readFileSync } from 'node:fs';
import { Problem } from '../problem.js';

export interface Tls {
  readonly verify: 'nothing' | 'issuer' | 'issuer and host';
  /** Whether to go on without it when the server has none. */
  readonly optional: boolean;
  readonly files: { readonly ca?: string; readonly cert?: string; readonly key?: string };
}

export interface ServerUrl {
  readonly host: string;
  readonly port: number | undefined;
  readonly socket: string | undefined;
  readonly user: string;
  readonly password: string;
  readonly database: string;
  /** Empty when the URL lists none. */
  readonly schemas: readonly string[];
  readonly tls: Tls | undefined;
}

const parameters = ['schemas', 'socket', 'sslmode', 'sslrootcert', 'sslcert', 'sslkey'];

const sslModes = new Map<string, Tls['verify'] | undefined>([
  ['disable', undefined],
  ['prefer', 'nothing'],
  ['require', 'nothing'],
  ['verify-ca', 'issuer'],
  ['verify-full', 'issuer and host'],
]);

/** Reads a `mysql://` or `postgres://` URL. Both take the same parameters, named as PostgreSQL names them. */
export function parseServerUrl(text: string): ServerUrl {
  // A `/`, `?` or `#` in a password can turn the user name into the host, and the password into the database.
  if (!URL.canParse(text) || /\/\/[^/?#]*[/?#].*@/.test(text))
    throw badUrl('is malformed; percent-encode its password');
  const url = new URL(text);
  // A misspelt TLS parameter must not end in a connection in the clear.
  if ([...url.searchParams.keys()].some((name) => !parameters.includes(name))) {
    throw badUrl(`has a parameter other than ${parameters.join(', ')}`);
  }
  return {
    host: url.hostname.replace(/^\[|\]$/g, '') || 'localhost',
    port: url.port ? Number(url.port) : undefined,
    socket: url.searchParams.get('socket') ?? undefined,
    user: decode(url.username),
    password: decode(url.password),
    database: decode(url.pathname.slice(1)),
    schemas: (url.searchParams.get('schemas') ?? '').split(',').flatMap((name) => name.trim() || []),
    tls: tlsOf(url.searchParams),
  };
}

function tlsOf(query: URLSearchParams): Tls | undefined {
  const files = {
    ...fileOf(query, 'sslrootcert', 'ca'),
    ...fileOf(query, 'sslcert', 'cert'),
    ...fileOf(query, 'sslkey', 'key'),
  };
  const usual = query.has('socket') ? 'disable' : 'prefer';
  const mode = query.get('sslmode') ?? (Object.keys(files).length > 0 ? 'verify-full' : usual);
  if (!sslModes.has(mode)) throw badUrl(`has an sslmode other than ${[...sslModes.keys()].join(', ')}`);
  const verify = mode === 'require' && files.ca ? 'issuer' : sslModes.get(mode);
  return verify && { verify, optional: mode === 'prefer', files };
}

function fileOf(query: URLSearchParams, parameter: string, option: keyof Tls['files']): Tls['files'] {
  const path = query.get(parameter);
  try {
    return path ? { [option]: readFileSync(path, 'utf8') } : {};
  } catch {
    throw badUrl(`names an ${parameter} file that cannot be read`);
  }
}

/** A stray `%` in a password is itself. */
function decode(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString());
}

function badUrl(fault: string): Problem {
  return new Problem('database_unreachable', `The datasource's URL ${fault}.`);
}
