import type { Person } from '../access/person.js';
import type { Desk } from '../conversation/desk.js';
import { digest, randomId } from '../digest.js';
import type { Records } from '../store/records.js';
import type { Store } from '../store/store.js';

type Signer = Pick<Person, 'id' | 'name' | 'email'>;

interface Link {
  readonly person: Signer;
  readonly expiresAt: number;
}

const linkLifeMs = 10 * 60_000;
export const sessionLifeMs = 12 * 3_600_000;
const addressKey = 'console:address';
const addressLifeMs = 3650 * 24 * 3_600_000;

/** A link that signs this person in to the console, once. Opening it only shows a button, so a preview cannot use it up. */
export async function oneTimeLink({ store, workspace, now }: Desk, { id, name, email }: Signer): Promise<string> {
  const links = linksIn(store);
  for (const [key, { expiresAt }] of await links.all()) if (expiresAt <= now()) await links.remove(key);
  const code = randomId();
  await links.put(digest(code), { person: { id, name, email }, expiresAt: now() + linkLifeMs });
  const { url, host, port } = workspace.config().server;
  const address = url ?? (await store.entries.get<string>(addressKey)) ?? addressOf(host, port);
  return new URL(`/console/sign-in?code=${code}`, address).href;
}

/** Says which port the console is really on, since `--port` overrides the config and a worker may write the link. */
export function noteListening({ store, workspace }: Desk, port: number): Promise<void> {
  return store.entries.set(addressKey, addressOf(workspace.config().server.host, port), addressLifeMs);
}

/** Whom a link is for, while it is still good. */
export async function linkHolder({ store, now }: Desk, code: string): Promise<Signer | undefined> {
  const link = await linksIn(store).get(digest(code));
  return link && link.expiresAt > now() ? link.person : undefined;
}

/** Uses the link up, and returns the secret of the session that it opens. */
export async function redeem(desk: Desk, code: string): Promise<string | undefined> {
  const person = await linkHolder(desk, code);
  if (!person || !(await linksIn(desk.store).remove(digest(code)))) return undefined;
  const session = randomId();
  await desk.store.entries.set(keyOf(session), person, sessionLifeMs);
  return session;
}

export async function sessionHolder({ store }: Desk, session: string): Promise<Signer | undefined> {
  return (await store.entries.get<Signer | null>(keyOf(session))) ?? undefined;
}

export function endSession({ store }: Desk, session: string): Promise<void> {
  return store.entries.set(keyOf(session), null, 0);
}

function linksIn(store: Store): Records<Link> {
  return store.records('sign-in');
}

function keyOf(session: string): string {
  return `session:${digest(session)}`;
}

function addressOf(host: string, port: number): string {
  return `http://${['0.0.0.0', '::'].includes(host) ? 'localhost' : host.includes(':') ? `[${host}]` : host}:${port}`;
}
