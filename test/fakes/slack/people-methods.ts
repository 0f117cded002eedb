import type { FakePlatformContext } from '../chat/chat-fake.js';
import { type FakeUser, paginate } from '../chat/platform-state.js';
import { teamOf } from './events.js';
import type { App } from './fake.js';
import { type Args, failure, type Method } from './method.js';

export function peopleMethods({ world }: FakePlatformContext, app: App): Record<string, Method> {
  const bot = { id: app.botId, team_id: app.team, name: 'tabletalk', is_bot: true };
  const ours = () => [...world.users.values()].filter((user) => !user.outsider);
  const profile = (user: FakeUser) => ({
    id: user.nativeId,
    team_id: teamOf(user, app),
    real_name: user.name,
    deleted: user.deactivated,
    is_restricted: user.guest,
    profile: { real_name: user.name, email: user.email },
  });

  function found<T>(item: T | undefined, error: string) {
    if (!item) throw failure(error);
    return item;
  }
  const userOf = (id: string) => found(world.users.get(id), 'user_not_found');
  const chatOf = (id: string) => found(world.chats.get(id), 'channel_not_found');

  function chatInfo({ channel }: Args) {
    const { id, direct, open, external } = chatOf(channel);
    return {
      channel: { id, is_ext_shared: external, ...(direct ? { is_im: true } : { is_channel: true, is_private: !open }) },
    };
  }

  function groups({ include_users }: Args) {
    const groupsOf = (user: FakeUser) => [...user.groups, ...user.departments.flatMap(world.lineage)];
    const members = (id: string) => ours().filter((user) => groupsOf(user).includes(id) && !user.deactivated);
    const usergroups = [...new Set(ours().flatMap(groupsOf))].map((id) => ({
      id,
      users: include_users === 'true' ? members(id).map((user) => user.nativeId) : undefined,
    }));
    return { usergroups };
  }

  function byEmail({ email }: Args) {
    const user = ours().find((item) => item.email?.toLowerCase() === email.toLowerCase() && !item.deactivated);
    return { user: profile(found(user, 'users_not_found')) };
  }

  const members = (args: Args) => page(args, [app.botId, ...chatOf(args.channel).members.map((user) => user.nativeId)]);

  return {
    'users.info': ['lookup', 100, ({ user }) => ({ user: user === app.botId ? bot : profile(userOf(user)) })],
    'users.list': ['lookup', 20, (args) => page(args, [bot, ...ours().map(profile)])],
    'users.lookupByEmail': ['lookup', 50, byEmail],
    'usergroups.list': ['lookup', 20, groups],
    'conversations.info': ['lookup', 50, chatInfo],
    'conversations.members': ['lookup', 100, members],
    'conversations.open': ['lookup', 50, ({ users }) => ({ channel: { id: world.directChat(userOf(users)).id } })],
  };
}

/** Slack may give fewer than were asked for. */
function page({ cursor, limit = '100' }: Args, all: unknown[]) {
  const { items, next } = paginate(all, cursor, Math.min(Number(limit), 200));
  return { members: items, response_metadata: { next_cursor: next } };
}
