import type { webApi } from '@slack/bolt';
import { LRUCache } from 'lru-cache';
import type { ChatMembers, Directory } from '../../src/access/directory.js';
import type { Person } from '../../src/access/person.js';
import { hasCode } from '../platform-error.js';
import { idIn, isEmail, reference } from '../references.js';
import { remembered } from '../remembered.js';
import type { Self, SlackApi } from './api.js';

type User = Pick<
  NonNullable<webApi.UsersInfoResponse['user']>,
  'id' | 'team_id' | 'deleted' | 'is_bot' | 'is_restricted' | 'is_ultra_restricted' | 'is_stranger'
> & { readonly enterprise_user?: { readonly enterprise_id?: string } };

type Standing = 'member' | 'outsider' | 'bot' | 'deactivated';

/** Up to this many people are looked up one by one; for more, the workspace's list takes fewer calls. */
const mostLookUps = 20;
const standingTtlMs = 5 * 60_000;
const groupsTtlMs = 30_000;

export function slackDirectory({ client, call, pages, self }: SlackApi): Directory {
  const standings = new LRUCache<string, Standing>({
    max: 20_000,
    ttl: standingTtlMs,
    ignoreFetchAbort: true,
    fetchMethod: async (id) => standingOf(await userInfo(id), await self()),
  });

  const roster = remembered(async () => {
    const [us, found] = await Promise.all([
      self(),
      pages('users.list', (cursor) => client.users.list({ limit: 1_000, cursor })),
    ]);
    const users = found.flatMap((page) => page.members ?? []);
    return {
      standings: new Map(users.map((user) => [user.id, standingOf(user, us)])),
      // A look-up by address finds no deactivated account.
      deactivated: new Set(users.filter((user) => user.deleted).map((user) => user.profile?.email?.toLowerCase())),
    };
  }, standingTtlMs);

  const groups = remembered(async () => {
    try {
      const { usergroups = [] } = await call('usergroups.list', () => client.usergroups.list({ include_users: true }));
      return new Map(usergroups.map(({ id = '', users }) => [id, new Set(users)]));
    } catch (error) {
      // Free workspaces have no user groups.
      if (hasCode(error, 'plan_upgrade_required', 'paid_teams_only')) return new Map<string, Set<string>>();
      throw error;
    }
  }, groupsTtlMs);

  async function userInfo(id: string): Promise<NonNullable<webApi.UsersInfoResponse['user']>> {
    const { user } = await call('users.info', () => client.users.info({ user: id }));
    if (!user) throw new Error(`Slack gave no details of ${id}`);
    return user;
  }

  async function person(id: string): Promise<Person> {
    const userId = idIn(id, 'slack', 'user');
    if (!userId) throw new Error(`${id} is not a Slack user`);
    const allGroups = groups();
    // A failure here must not hide that the person is a guest.
    allGroups.catch(() => {});
    const [user, us] = await Promise.all([userInfo(userId), self()]);
    const name = user.real_name || user.profile?.real_name || user.name;
    const standing = standingOf(user, us);
    standings.set(userId, standing);
    // Another organisation vouches for its own addresses, so an outsider's must match no grant here.
    if (standing !== 'member') return { id, name, memberOf: [], outsider: true };
    const memberOf = [...(await allGroups)].filter(([, users]) => users.has(userId));
    return {
      id,
      name,
      email: user.profile?.email?.toLowerCase(),
      memberOf: memberOf.map(([groupId]) => reference('slack', 'group', groupId)),
      outsider: false,
    };
  }

  async function chat(channel: string): Promise<ChatMembers> {
    const [{ channel: info }, found] = await Promise.all([
      call('conversations.info', () => client.conversations.info({ channel })),
      pages('conversations.members', (cursor) => client.conversations.members({ channel, limit: 1_000, cursor })),
    ]);
    if (!info) throw new Error('Slack gave no details of the chat');
    const ids = found.flatMap((page) => page.members ?? []);
    const standing = await standingsOf(ids);
    return {
      members: people(ids.filter((_id, index) => standing[index] === 'member' || standing[index] === 'outsider')),
      hasOutsiders: Boolean(info.is_ext_shared || info.is_pending_ext_shared) || standing.includes('outsider'),
      open: !(info.is_private || info.is_im || info.is_mpim),
    };
  }

  async function standingsOf(ids: readonly string[]): Promise<Standing[]> {
    const listed = ids.length > mostLookUps ? (await roster()).standings : undefined;
    const known = ids.map((id) => standings.get(id) ?? listed?.get(id));
    // So many who are not on the workspace's list come from elsewhere.
    const tooMany = known.filter((standing) => !standing).length > mostLookUps;
    return Promise.all(ids.map((id, index) => known[index] ?? (tooMany ? 'outsider' : standings.forceFetch(id))));
  }

  async function peopleIn(text: string): Promise<readonly string[]> {
    const groupId = idIn(text, 'slack', 'group');
    if (groupId) return people([...((await groups()).get(groupId) ?? [])]);
    const userId = idIn(text, 'slack', 'user');
    if (!isEmail(text)) return people(userId ? [userId] : []);
    try {
      const { user } = await call('users.lookupByEmail', () => client.users.lookupByEmail({ email: text }));
      return people(user?.id && standingOf(user, await self()) === 'member' ? [user.id] : []);
    } catch (error) {
      if (hasCode(error, 'users_not_found')) return [];
      throw error;
    }
  }

  return { person, chat, peopleIn, hasDeactivated: async (email) => (await roster()).deactivated.has(email) };
}

function standingOf(user: User, self: Self): Standing {
  const ours =
    user.team_id === self.teamId || (self.enterpriseId && user.enterprise_user?.enterprise_id === self.enterpriseId);
  if (user.deleted) return 'deactivated';
  if (user.is_bot || user.id === 'USLACKBOT') return 'bot';
  return ours && !user.is_restricted && !user.is_ultra_restricted && !user.is_stranger ? 'member' : 'outsider';
}

function people(ids: readonly string[]): string[] {
  return ids.map((id) => reference('slack', 'user', id));
}
