import { LRUCache } from 'lru-cache';
import type { ChatMembers, Directory } from '../../src/access/directory.js';
import type { Person } from '../../src/access/person.js';
import type { Log } from '../../src/log.js';
import { hasCode } from '../platform-error.js';
import { idIn, isEmail, reference } from '../references.js';
import type { FeishuApi } from './api.js';

interface Page {
  readonly has_more?: boolean;
  readonly page_token?: string;
}

interface Status {
  readonly is_resigned?: boolean;
  readonly is_frozen?: boolean;
  readonly is_exited?: boolean;
}

interface Account {
  readonly open_id?: string;
  readonly email?: string;
  readonly enterprise_email?: string;
  readonly status?: Status;
}

const openIds = { user_id_type: 'open_id', department_id_type: 'open_department_id' } as const;
const rootDepartment = '0';

export function feishuDirectory({ client, call: callMetered, callUnmetered: call }: FeishuApi, log: Log): Directory {
  const { user, department, group, groupMember } = client.contact.v3;
  const parents = new LRUCache<string, string[]>({ max: 10_000, ttl: 5 * 60_000, fetchMethod: parentsOf });
  const listed = new LRUCache<'addresses', Map<string | undefined, string | undefined>>({
    max: 1,
    ttl: 3_600_000,
    allowStale: true,
    noDeleteOnFetchRejection: true,
    // Those who leave drop off Feishu's lists, and must still be known as having left.
    fetchMethod: async (_key, earlier = new Map()) => new Map([...earlier, ...(await addresses())]),
  });

  async function person(id: string): Promise<Person> {
    const openId = idIn(id, 'feishu', 'user');
    if (!openId) throw new Error(`${id} is not a Feishu user`);
    const groups = groupsOf(openId);
    // Asked for at once to save a round trip, and of no interest if the person proves an outsider.
    groups.catch(() => {});
    try {
      const { data } = await call('user', () => user.get({ path: { user_id: openId }, params: openIds }));
      const { name, department_ids: own, status } = data?.user ?? {};
      if (!isActive(status)) return { id, name, memberOf: [], outsider: true };
      if (!own) throw new Error('Feishu gave no departments: the app lacks the scope contact:user.department:readonly');
      const above = await Promise.all(own.map((ownId) => parents.forceFetch(ownId)));
      const departments = [...new Set([...own, ...above.flat(), rootDepartment])];
      return {
        id,
        name,
        email: emailOf(data?.user),
        memberOf: [...departments.map((item) => reference('feishu', 'department', item)), ...(await groups)],
        outsider: false,
      };
    } catch (error) {
      // Feishu answers alike for another organisation's people and for staff the app may not read.
      if (!hasCode(error, '41050')) throw error;
      log.warn({ person: id }, "Treated as an outsider. If this is an employee, widen the app's range of contacts");
      return { id, memberOf: [], outsider: true };
    }
  }

  async function groupsOf(member_id: string): Promise<string[]> {
    const found = await pages('member_belong', (page_token) =>
      group.memberBelong({ params: { member_id, member_id_type: 'open_id', page_size: 1000, page_token } }),
    );
    return found.flatMap((page) => page.group_list ?? []).map((id) => reference('feishu', 'group', id));
  }

  async function parentsOf(department_id: string): Promise<string[]> {
    if (department_id === rootDepartment) return [];
    const found = await pages('parent', (page_token) =>
      department.parent({ params: { ...openIds, department_id, page_size: 50, page_token } }),
    );
    return found.flatMap((page) => page.items ?? []).flatMap((item) => item.open_department_id ?? []);
  }

  async function chat(chat_id: string): Promise<ChatMembers> {
    const [{ data: info }, found] = await Promise.all([
      callMetered('chat', () => client.im.v1.chat.get({ path: { chat_id } })),
      pages(
        'members',
        (page_token) =>
          client.im.v1.chatMembers.get({
            path: { chat_id },
            params: { member_id_type: 'open_id', page_size: 100, page_token },
          }),
        callMetered,
      ),
    ]);
    if (info?.external === undefined || found.some((page) => page.trigger_security_conf_limit)) {
      throw new Error('Feishu does not show the bot everyone in this chat');
    }
    const members = found.flatMap((page) => page.items ?? []);
    return {
      members: people(members.map((member) => member.member_id)),
      hasOutsiders: info.external || new Set(members.map((member) => member.tenant_key)).size > 1,
      open: info.chat_type === 'public',
    };
  }

  async function peopleIn(text: string): Promise<readonly string[]> {
    const departmentId = idIn(text, 'feishu', 'department');
    if (departmentId) return activeAmong(await inDepartment(departmentId));
    const group_id = idIn(text, 'feishu', 'group');
    if (group_id) {
      const params = { member_id_type: 'open_id', member_type: 'user', page_size: 100 } as const;
      const found = await pages('group', (page_token) =>
        groupMember.simplelist({ path: { group_id }, params: { ...params, page_token } }),
      );
      return people(found.flatMap((page) => page.memberlist ?? []).map((member) => member.member_id));
    }
    if (!isEmail(text)) return people([idIn(text, 'feishu', 'user')]);
    return activeAmong(await withAddress(text));
  }

  async function hasDeactivated(email: string): Promise<boolean> {
    return (await withAddress(email)).some(({ status }) => !isActive(status));
  }

  async function withAddress(email: string): Promise<Account[]> {
    const { data } = await call('email', () =>
      user.batchGetId({ params: { user_id_type: 'open_id' }, data: { emails: [email], include_resigned: true } }),
    );
    const found = (data?.user_list ?? []).flatMap(({ user_id, status }) =>
      user_id ? { open_id: user_id, status } : [],
    );
    if (found.length > 0) return found;
    // That look-up finds no address of Feishu's own mail service, which is the only one that many people have.
    const user_id = (await listed.forceFetch('addresses')).get(email.toLowerCase());
    if (!user_id) return [];
    const now = await call('user', () => user.get({ path: { user_id }, params: openIds })).then(
      (reply): Account | undefined => reply.data?.user,
      (error: unknown) => (hasCode(error, '41050') ? { status: { is_resigned: true } } : Promise.reject(error)),
    );
    return now && (!isActive(now.status) || emailOf(now) === email.toLowerCase()) ? [now] : [];
  }

  async function addresses(): Promise<[string | undefined, string | undefined][]> {
    // An app that may read only some departments may not list the whole organisation.
    const staff = await inDepartment(rootDepartment).catch((error: unknown) =>
      hasCode(error, '40004', '40014') ? [] : Promise.reject(error),
    );
    return staff.filter(({ email }) => !email).map((account) => [emailOf(account), account.open_id]);
  }

  async function inDepartment(top: string): Promise<Account[]> {
    const ids = [top, ...(await departmentsBelow(top))];
    const found = await Promise.all(
      ids.map((department_id) =>
        pages('staff', (page_token) =>
          user.findByDepartment({ params: { ...openIds, department_id, page_size: 50, page_token } }),
        ),
      ),
    );
    return found.flat().flatMap((page) => page.items ?? []);
  }

  /** Feishu refuses to list a large tree in one go (43010), so that is listed branch by branch. */
  async function departmentsBelow(department_id: string, fetch_child: boolean = true): Promise<string[]> {
    try {
      const found = await pages('children', (page_token) =>
        department.children({
          path: { department_id },
          params: { ...openIds, fetch_child, page_size: 50, page_token },
        }),
      );
      return found.flatMap((page) => page.items ?? []).flatMap((item) => item.open_department_id ?? []);
    } catch (error) {
      if (!fetch_child || !hasCode(error, '43010')) throw error;
      const children = await departmentsBelow(department_id, false);
      return [...children, ...(await Promise.all(children.map((child) => departmentsBelow(child)))).flat()];
    }
  }

  async function pages<T extends Page>(
    endpoint: string,
    get: (token?: string) => Promise<{ data?: T }>,
    run: FeishuApi['call'] = call,
  ): Promise<T[]> {
    const found: T[] = [];
    let token: string | undefined;
    do {
      const { data } = await run(endpoint, () => get(token));
      if (!data || (data.has_more && !data.page_token)) throw new Error('Feishu gave an incomplete list');
      found.push(data);
      token = data.has_more ? data.page_token : undefined;
    } while (token);
    return found;
  }

  return { person, chat, peopleIn, hasDeactivated };
}

function people(ids: readonly (string | undefined)[]): string[] {
  return [...new Set(ids)].flatMap((id) => (id ? [reference('feishu', 'user', id)] : []));
}

function activeAmong(accounts: readonly Account[]): string[] {
  return people(accounts.filter(({ status }) => isActive(status)).map(({ open_id }) => open_id));
}

function emailOf(account: Account | undefined): string | undefined {
  return (account?.email || account?.enterprise_email)?.toLowerCase() || undefined;
}

/** Feishu leaves out, with no error, any field that the app has no scope for. */
function isActive(status: Status | undefined): boolean {
  if (!status) throw new Error('Feishu gave no account status: the app lacks the scope contact:user.employee:readonly');
  return !(status.is_resigned || status.is_frozen || status.is_exited);
}
