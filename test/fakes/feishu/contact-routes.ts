import type { FakePlatformContext } from '../chat/chat-fake.js';
import { type FakeUser, paginate } from '../chat/platform-state.js';
import { isExternal, tenantOf } from './events.js';
import type { App } from './fake.js';
import { type Call, failure, type Route } from './route.js';

export function contactRoutes({ world }: FakePlatformContext, app: App): Route[] {
  const staff = () => [...world.users.values()].filter((user) => !isExternal(user));
  const departmentIds = (user: FakeUser) =>
    user.departments.length ? user.departments.map((name) => `od-${name}`) : ['0'];
  const department = (name: string) => ({ name, open_department_id: `od-${name}` });
  const holds = (scope: string) => app.scopes.has(`contact:user.${scope}:readonly`);
  const hasFeishuMail = (user: FakeUser) => Boolean(app.mailDomain && user.email?.endsWith(`@${app.mailDomain}`));
  /** A field that the app has no scope for is left out. */
  const profile = (user: FakeUser) => ({
    open_id: user.nativeId,
    ...(holds('base') && { name: user.name }),
    ...(holds('email') && { email: hasFeishuMail(user) ? '' : (user.email ?? '') }),
    ...(holds('department') && { department_ids: departmentIds(user) }),
    ...(holds('employee') && {
      status: { is_activated: true, is_resigned: user.deactivated },
      enterprise_email: hasFeishuMail(user) ? user.email : undefined,
    }),
  });

  function userOf(id: string | null) {
    const user = world.users.get(id ?? '');
    if (!user) throw failure(99992351, 'The request you send is not a valid open_id or not exists');
    if (isExternal(user)) throw failure(41050, 'no user authority error');
    return user;
  }

  function chatOf(id: string) {
    const chat = world.chats.get(id);
    if (!chat?.hasBot) throw failure(232011, 'Operator can NOT be out of the chat.');
    return chat;
  }

  function chatInfo(_call: Call, id: string) {
    const chat = chatOf(id);
    const external = chat.external || chat.members.some(isExternal);
    const kind = chat.direct
      ? { chat_mode: 'p2p' }
      : { chat_mode: 'group', chat_type: chat.open ? 'public' : 'private' };
    return { data: { ...kind, external, tenant_key: app.tenant } };
  }

  function members(call: Call, id: string) {
    const all = chatOf(id).members.map((user) => ({
      member_id: user.nativeId,
      name: user.name,
      tenant_key: tenantOf(user, app),
    }));
    const { data } = page(call, 100, all.slice(0, app.memberListLimit));
    return {
      data: { ...data, member_total: all.length, trigger_security_conf_limit: all.length > app.memberListLimit },
    };
  }

  function children(call: Call, id: string) {
    const all = new Set([
      ...world.parents.keys(),
      ...staff().flatMap((user) => user.departments.flatMap(world.lineage)),
    ]);
    const depth = call.query.get('fetch_child') === 'true' ? undefined : 2;
    const below = [...all].filter((name) =>
      [...world.lineage(name), '0'].slice(1, depth).includes(id.replace(/^od-/, '')),
    );
    if (depth === undefined && below.length > app.recursiveLimit) throw failure(43010, 'big dept forbid recursion');
    return page(call, 50, below.map(department));
  }

  function byEmail({ json }: Call) {
    const find = (email: string) =>
      staff().find(
        (user) =>
          !hasFeishuMail(user) &&
          user.email?.toLowerCase() === email.toLowerCase() &&
          (json.include_resigned || !user.deactivated),
      );
    const entry = (email: string, user = find(email)) => ({
      email,
      user_id: user?.nativeId,
      status: user && profile(user).status,
    });
    return { data: { user_list: [json.emails].flat().map((email) => entry(email)) } };
  }

  function inDepartment(call: Call) {
    const found = staff().filter((user) => departmentIds(user).includes(call.query.get('department_id') ?? ''));
    return page(call, 50, found.map(profile));
  }

  function inGroup(call: Call, id: string) {
    const found = staff().filter((user) => user.groups.includes(id));
    return page(
      call,
      100,
      found.map((user) => ({ member_id: user.nativeId, member_type: 'user' })),
      'memberlist',
    );
  }

  const parents = (call: Call) =>
    page(call, 50, world.lineage(call.query.get('department_id')?.slice(3)).slice(1).map(department));
  const groupsOf = (call: Call) => page(call, 1000, userOf(call.query.get('member_id')).groups, 'group_list');

  return [
    ['POST /contact/v3/users/batch_get_id', 'lookup', byEmail],
    ['GET /contact/v3/users/find_by_department', 'lookup', inDepartment],
    ['GET /contact/v3/users/*', 'lookup', (_call, id) => ({ data: { user: profile(userOf(id)) } })],
    ['GET /contact/v3/departments/parent', 'lookup', parents],
    ['GET /contact/v3/departments/*/children', 'lookup', children],
    ['GET /contact/v3/group/member_belong', 'lookup', groupsOf],
    ['GET /contact/v3/group/*/member/simplelist', 'lookup', inGroup],
    ['GET /im/v1/chats/*', 'lookup', chatInfo],
    ['GET /im/v1/chats/*/members', 'lookup', members],
  ];
}

export function page({ query }: Call, largest: number, all: unknown[], field = 'items') {
  const size = Number(query.get('page_size') ?? 20);
  if (size > largest) throw failure(99992402, 'field validation failed: page_size');
  const { items, next } = paginate(all, query.get('page_token'), size);
  return { data: { [field]: items, has_more: Boolean(next), page_token: next } };
}
