import type { Person } from '../../access/people/person.js';
import { digest, randomId } from '../../base/digest.js';
import type { SignInPurpose } from '../../conversation/services.js';
import type { RecordStore } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import type { Config } from '../config/config.js';

interface SignedInUser extends Pick<Person, 'id' | 'name' | 'email'> {
  /** The bot that sent the link, whose directory knows the person. */
  readonly bot?: string;
}

interface SignInLink {
  readonly person: SignedInUser;
  readonly expiresAt: number;
}

const hourMs = 3_600_000;
const linkTtlMs = 10 * 60_000;
const addressKey = 'console:address';
const addressTtlMs = 3650 * 24 * hourMs;

/** Each purpose has its own links and sessions, so that none is accepted for another. */
export const signInPurposes = {
  console: { path: '/console/sign-in', linkKind: 'sign-in', sessionKind: 'session', sessionTtlMs: 12 * hourMs },
  web: { path: '/sign-in', linkKind: 'web-sign-in', sessionKind: 'web-session', sessionTtlMs: 7 * 24 * hourMs },
} as const satisfies Record<SignInPurpose, object>;

interface SignInLinkServices {
  readonly getConfig: () => Config;
  readonly store: Store;
  readonly now: () => number;
}

/** A link that signs this person in, once. Opening it only shows a button, so a preview cannot use it up. */
export async function createSignInLink(
  { store, getConfig, now }: SignInLinkServices,
  { id, name, email, bot }: SignedInUser,
  purpose: SignInPurpose = 'console',
): Promise<string> {
  const links = signInLinkRecords(store, purpose);
  for (const [key, { expiresAt }] of await links.all()) if (expiresAt <= now()) await links.remove(key);
  const code = randomId();
  await links.put(digest(code), { person: { id, name, email, bot }, expiresAt: now() + linkTtlMs });
  const { url, host, port } = getConfig().server;
  const address = url ?? (await store.entries.get<string>(addressKey)) ?? serverUrl(host, port);
  return new URL(`${signInPurposes[purpose].path}?code=${code}`, address).href;
}

/** Stores the console's real port, because `--port` overrides the config and a separate worker may build the link. */
export function saveConsoleAddress(
  { store, getConfig }: { getConfig: () => Config; store: Store },
  port: number,
): Promise<void> {
  return store.entries.set(addressKey, serverUrl(getConfig().server.host, port), addressTtlMs);
}

/** Returns undefined if the link is unknown or has expired. */
export async function findSignInLinkUser(
  { store, now }: { store: Store; now: () => number },
  code: string,
  purpose: SignInPurpose,
): Promise<SignedInUser | undefined> {
  const link = await signInLinkRecords(store, purpose).get(digest(code));
  return link && link.expiresAt > now() ? link.person : undefined;
}

/** Consumes the link and returns the secret of a new session. */
export async function redeemSignInLink(
  services: { store: Store; now: () => number },
  code: string,
  purpose: SignInPurpose,
): Promise<string | undefined> {
  const person = await findSignInLinkUser(services, code, purpose);
  if (!person || !(await signInLinkRecords(services.store, purpose).remove(digest(code)))) return undefined;
  const session = randomId();
  await services.store.entries.set(sessionKey(session, purpose), person, signInPurposes[purpose].sessionTtlMs);
  return session;
}

export async function findSessionUser(
  store: Store,
  session: string,
  purpose: SignInPurpose,
): Promise<SignedInUser | undefined> {
  return (await store.entries.get<SignedInUser | null>(sessionKey(session, purpose))) ?? undefined;
}

/** A made-up cookie writes nothing. */
export async function endSession(store: Store, session: string, purpose: SignInPurpose): Promise<void> {
  if (await findSessionUser(store, session, purpose)) await store.entries.set(sessionKey(session, purpose), null, 0);
}

function signInLinkRecords(store: Store, purpose: SignInPurpose): RecordStore<SignInLink> {
  return store.records(signInPurposes[purpose].linkKind);
}

function sessionKey(session: string, purpose: SignInPurpose): string {
  return `${signInPurposes[purpose].sessionKind}:${digest(session)}`;
}

export function serverUrl(host: string, port: number): string {
  return `http://${['0.0.0.0', '::'].includes(host) ? 'localhost' : host.includes(':') ? `[${host}]` : host}:${port}`;
}
