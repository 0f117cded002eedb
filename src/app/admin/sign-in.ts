import type { Person } from '../../access/people/person.js';
import { digest, randomId } from '../../base/digest.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import type { RecordStore } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import type { Config } from '../config/config.js';

type ConsoleUser = Pick<Person, 'id' | 'name' | 'email'>;

interface SignInLink {
  readonly person: ConsoleUser;
  readonly expiresAt: number;
}

const linkTtlMs = 10 * 60_000;
export const sessionTtlMs = 12 * 3_600_000;
const addressKey = 'console:address';
const addressTtlMs = 3650 * 24 * 3_600_000;

interface SignInLinkServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
  readonly now: () => number;
}

/** A link that signs this person in to the console, once. Opening it only shows a button, so a preview cannot use it up. */
export async function createSignInLink(
  { store, getConfig, now }: SignInLinkServices,
  { id, name, email }: ConsoleUser,
): Promise<string> {
  const links = signInLinkRecords(store);
  for (const [key, { expiresAt }] of await links.all()) if (expiresAt <= now()) await links.remove(key);
  const code = randomId();
  await links.put(digest(code), { person: { id, name, email }, expiresAt: now() + linkTtlMs });
  const { url, host, port } = getConfig().server;
  const address = url ?? (await store.entries.get<string>(addressKey)) ?? consoleUrl(host, port);
  return new URL(`/console/sign-in?code=${code}`, address).href;
}

/** Stores the console's real port, because `--port` overrides the config and a separate worker may build the link. */
export function saveConsoleAddress(
  { store, getConfig }: { getConfig: () => Config; store: ConversationStore },
  port: number,
): Promise<void> {
  return store.entries.set(addressKey, consoleUrl(getConfig().server.host, port), addressTtlMs);
}

/** Returns undefined if the link is unknown or has expired. */
export async function findSignInLinkUser(
  { store, now }: { store: ConversationStore; now: () => number },
  code: string,
): Promise<ConsoleUser | undefined> {
  const link = await signInLinkRecords(store).get(digest(code));
  return link && link.expiresAt > now() ? link.person : undefined;
}

/** Consumes the link and returns the secret of a new session. */
export async function redeemSignInLink(
  services: { store: ConversationStore; now: () => number },
  code: string,
): Promise<string | undefined> {
  const person = await findSignInLinkUser(services, code);
  if (!person || !(await signInLinkRecords(services.store).remove(digest(code)))) return undefined;
  const session = randomId();
  await services.store.entries.set(sessionKey(session), person, sessionTtlMs);
  return session;
}

export async function findSessionUser(store: ConversationStore, session: string): Promise<ConsoleUser | undefined> {
  return (await store.entries.get<ConsoleUser | null>(sessionKey(session))) ?? undefined;
}

export function endSession(store: ConversationStore, session: string): Promise<void> {
  return store.entries.set(sessionKey(session), null, 0);
}

function signInLinkRecords(store: Store): RecordStore<SignInLink> {
  return store.records('sign-in');
}

function sessionKey(session: string): string {
  return `session:${digest(session)}`;
}

function consoleUrl(host: string, port: number): string {
  return `http://${['0.0.0.0', '::'].includes(host) ? 'localhost' : host.includes(':') ? `[${host}]` : host}:${port}`;
}
