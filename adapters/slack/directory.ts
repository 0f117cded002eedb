import type { webApi } from '@slack/bolt';
import { LRUCache } from 'lru-cache';
import type { ChatMembers, Directory } from '../../src/access/people/directory.js';
import type { Person } from '../../src/access/people/person.js';
import { upToEntries } from '../../src/base/cache-limit.js';
import { createCachedLoader } from '../shared/cached-loader.js';
import { formatDirectoryReference, isEmail, parsePlatformId } from '../shared/directory-reference.js';
import { hasPlatformCode } from '../shared/platform-error.js';
import type { SlackApi, SlackBotIdentity } from './api.js';

type SlackUser = Pick<
  NonNullable<webApi.UsersInfoResponse['user']>,
  'id' | 'team_id' | 'deleted' | 'is_bot' | 'is_restricted' | 'is_ultra_restricted' | 'is_stranger'
> & { readonly enterprise_user?: { readonly enterprise_id?: string } };

type Membership = 'member' | 'outsider' | 'bot' | 'deactivated';

/** Up to this many people are looked up one by one; for more, the workspace's list takes fewer calls. */
const maxSingleLookups = 20;
const membershipTtlMs = 5 * 60_000;
const groupsTtlMs = 30_000;

export function createSlackDirectory({ client, call, fetchPages, botIdentity }: SlackApi): Directory {
  const memberships = new LRUCache<string, Membership>({
    ...upToEntries(20_000),
    ttl: membershipTtlMs,
    ignoreFetchAbort: true,
    fetchMethod: async (id) => classifyMembership(await fetchUser(id), await botIdentity()),
  });

  const loadWorkspaceUsers = createCachedLoader(async () => {
    const [bot, found] = await Promise.all([
      botIdentity(),
      fetchPages('users.list', (cursor) => client.users.list({ limit: 1_000, cursor })),
    ]);
    const users = found.flatMap((page) => page.members ?? []);
    return {
      memberships: new Map(users.map((user) => [user.id, classifyMembership(user, bot)])),
      // `users.lookupByEmail` does not find deactivated accounts.
      deactivated: new Set(users.filter((user) => user.deleted).map((user) => user.profile?.email?.toLowerCase())),
    };
  }, membershipTtlMs);

  const loadUserGroups = createCachedLoader(async () => {
    try {
      const { usergroups = [] } = await call('usergroups.list', () => client.usergroups.list({ include_users: true }));
      return new Map(usergroups.map(({ id = '', users }) => [id, new Set(users)]));
    } catch (error) {
      // Free workspaces have no user groups.
      if (hasPlatformCode(error, 'plan_upgrade_required', 'paid_teams_only')) return new Map<string, Set<string>>();
      throw error;
    }
  }, groupsTtlMs);

  async function fetchUser(id: string): Promise<NonNullable<webApi.UsersInfoResponse['user']>> {
    const { user } = await call('users.info', () => client.users.info({ user: id }));
    if (!user) throw new Error(`Slack gave no details of ${id}`);
    return user;
  }

  async function person(id: string): Promise<Person> {
    const userId = parsePlatformId(id, 'slack', 'user');
    if (!userId) throw new Error(`${id} is not a Slack user`);
    const allGroups = loadUserGroups();
    // A failure here must not hide that the person is a guest.
    allGroups.catch(() => {});
    const [user, bot] = await Promise.all([fetchUser(userId), botIdentity()]);
    const name = user.real_name || user.profile?.real_name || user.name;
    const membership = classifyMembership(user, bot);
    memberships.set(userId, membership);
    // An outsider's email address is controlled by another organisation, so it is omitted and cannot match a grant.
    if (membership !== 'member') return { id, name, memberOf: [], outsider: true };
    const memberOf = [...(await allGroups)].filter(([, users]) => users.has(userId));
    return {
      id,
      name,
      email: user.profile?.email?.toLowerCase(),
      memberOf: memberOf.map(([groupId]) => formatDirectoryReference('slack', 'group', groupId)),
      outsider: false,
    };
  }

  async function chat(channel: string): Promise<ChatMembers> {
    const [{ channel: info }, found] = await Promise.all([
      call('conversations.info', () => client.conversations.info({ channel })),
      fetchPages('conversations.members', (cursor) => client.conversations.members({ channel, limit: 1_000, cursor })),
    ]);
    if (!info) throw new Error('Slack gave no details of the chat');
    const ids = found.flatMap((page) => page.members ?? []);
    const chatMemberships = await fetchMemberships(ids);
    return {
      members: toUserReferences(
        ids.filter((_id, index) => chatMemberships[index] === 'member' || chatMemberships[index] === 'outsider'),
      ),
      hasOutsiders: Boolean(info.is_ext_shared || info.is_pending_ext_shared) || chatMemberships.includes('outsider'),
      open: !(info.is_private || info.is_im || info.is_mpim),
    };
  }

  async function fetchMemberships(ids: readonly string[]): Promise<Membership[]> {
    const listed = ids.length > maxSingleLookups ? (await loadWorkspaceUsers()).memberships : undefined;
    const known = ids.map((id) => memberships.get(id) ?? listed?.get(id));
    // If many members are missing from the workspace's user list, treat them as outsiders instead of looking each one
    // up.
    const tooMany = known.filter((membership) => !membership).length > maxSingleLookups;
    return Promise.all(ids.map((id, index) => known[index] ?? (tooMany ? 'outsider' : memberships.forceFetch(id))));
  }

  async function resolveReference(text: string): Promise<readonly string[]> {
    const groupId = parsePlatformId(text, 'slack', 'group');
    if (groupId) return toUserReferences([...((await loadUserGroups()).get(groupId) ?? [])]);
    const userId = parsePlatformId(text, 'slack', 'user');
    if (!isEmail(text)) return toUserReferences(userId ? [userId] : []);
    try {
      const { user } = await call('users.lookupByEmail', () => client.users.lookupByEmail({ email: text }));
      return toUserReferences(user?.id && classifyMembership(user, await botIdentity()) === 'member' ? [user.id] : []);
    } catch (error) {
      if (hasPlatformCode(error, 'users_not_found')) return [];
      throw error;
    }
  }

  return {
    person,
    chat,
    resolveReference,
    hasDeactivated: async (email) => (await loadWorkspaceUsers()).deactivated.has(email),
  };
}

function classifyMembership(user: SlackUser, botIdentity: SlackBotIdentity): Membership {
  const isSameOrganisation =
    user.team_id === botIdentity.teamId ||
    (botIdentity.enterpriseId && user.enterprise_user?.enterprise_id === botIdentity.enterpriseId);
  if (user.deleted) return 'deactivated';
  if (user.is_bot || user.id === 'USLACKBOT') return 'bot';
  return isSameOrganisation && !user.is_restricted && !user.is_ultra_restricted && !user.is_stranger
    ? 'member'
    : 'outsider';
}

function toUserReferences(ids: readonly string[]): string[] {
  return ids.map((id) => formatDirectoryReference('slack', 'user', id));
}
