import { readFileSync } from 'node:fs';
import { unescape as percentDecode } from 'node:querystring';
import { Problem } from '../../base/problem.js';

interface TlsSettings {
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
  readonly tls: TlsSettings | undefined;
}

const parameters = ['schemas', 'socket', 'sslmode', 'sslrootcert', 'sslcert', 'sslkey'];

const sslModes = new Map<string, TlsSettings['verify'] | undefined>([
  ['disable', undefined],
  ['prefer', 'nothing'],
  ['require', 'nothing'],
  ['verify-ca', 'issuer'],
  ['verify-full', 'issuer and host'],
]);

/** Reads a server's URL. All engines take the same parameters, named as PostgreSQL names them. */
export function parseServerUrl(text: string): ServerUrl {
  // A `/`, `?` or `#` in a password can turn the user name into the host, and the password into the database.
  if (!URL.canParse(text) || /\/\/[^/?#]*[/?#].*@/.test(text)) throw new Problem('url_malformed');
  const url = new URL(text);
  // A misspelt TLS parameter must not result in an unencrypted connection.
  if ([...url.searchParams.keys()].some((name) => !parameters.includes(name))) {
    throw new Problem('url_parameter_unknown', { allowed: parameters.join(', ') });
  }
  return {
    host: url.hostname.replace(/^\[|\]$/g, '') || 'localhost',
    port: url.port ? Number(url.port) : undefined,
    socket: url.searchParams.get('socket') ?? undefined,
    user: percentDecode(url.username),
    password: percentDecode(url.password),
    database: percentDecode(url.pathname.slice(1)),
    schemas: (url.searchParams.get('schemas') ?? '').split(',').flatMap((name) => name.trim() || []),
    tls: parseTlsSettings(url.searchParams),
  };
}

function parseTlsSettings(query: URLSearchParams): TlsSettings | undefined {
  const files = {
    ...readTlsFile(query, 'sslrootcert', 'ca'),
    ...readTlsFile(query, 'sslcert', 'cert'),
    ...readTlsFile(query, 'sslkey', 'key'),
  };
  const defaultMode = query.has('socket') ? 'disable' : 'prefer';
  const mode = query.get('sslmode') ?? (Object.keys(files).length > 0 ? 'verify-full' : defaultMode);
  if (!sslModes.has(mode)) throw new Problem('url_sslmode_unknown', { allowed: [...sslModes.keys()].join(', ') });
  const verify = mode === 'require' && files.ca ? 'issuer' : sslModes.get(mode);
  return verify && { verify, optional: mode === 'prefer', files };
}

function readTlsFile(
  query: URLSearchParams,
  parameter: string,
  option: keyof TlsSettings['files'],
): TlsSettings['files'] {
  const path = query.get(parameter);
  try {
    return path ? { [option]: readFileSync(path, 'utf8') } : {};
  } catch {
    throw new Problem('url_file_unreadable', { parameter });
  }
}
