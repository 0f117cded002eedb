import { LRUCache } from 'lru-cache';
import type { ChatMembers, Directory } from '../../src/access/people/directory.js';
import type { Person } from '../../src/access/people/person.js';
import { upToEntries } from '../../src/base/cache-limit.js';
import type { Log } from '../../src/base/log.js';
import { formatDirectoryReference, isEmail, parsePlatformId } from '../shared/directory-reference.js';
import { hasPlatformCode } from '../shared/platform-error.js';
import type { FeishuApi } from './api.js';
import { type FeishuListPage, fetchPages } from './pages.js';

interface FeishuAccountStatus {
  readonly is_resigned?: boolean;
  readonly is_frozen?: boolean;
  readonly is_exited?: boolean;
}

interface FeishuAccount {
  readonly open_id?: string;
  readonly email?: string;
  readonly enterprise_email?: string;
  readonly status?: FeishuAccountStatus;
}

const openIdParams = { user_id_type: 'open_id', department_id_type: 'open_department_id' } as const;
const rootDepartmentId = '0';
const userNotVisibleCode = '41050';

export function createFeishuDirectory(
  { client, call: callMetered, callUnmetered: call }: FeishuApi,
  log: Log,
): Directory {
  const { user, department, group, groupMember } = client.contact.v3;
  const parentCache = new LRUCache<string, string[]>({
    ...upToEntries(10_000),
    ttl: 5 * 60_000,
    fetchMethod: fetchParentDepartments,
  });
  const enterpriseEmailCache = new LRUCache<'addresses', Map<string | undefined, string | undefined>>({
    max: 1,
    ttl: 3_600_000,
    allowStale: true,
    noDeleteOnFetchRejection: true,
    // Keep earlier entries: Feishu stops listing people who have left, and we still need to recognise them as
    // deactivated.
    fetchMethod: async (_key, earlier = new Map()) => new Map([...earlier, ...(await fetchEnterpriseEmails())]),
  });

  async function person(id: string): Promise<Person> {
    const openId = parsePlatformId(id, 'feishu', 'user');
    if (!openId) throw new Error(`${id} is not a Feishu user`);
    const groups = fetchGroups(openId);
    // Fetched in parallel to save a round trip. A failure does not matter if the person is an outsider.
    groups.catch(() => {});
    try {
      const { data } = await call('user', () => user.get({ path: { user_id: openId }, params: openIdParams }));
      const { name, department_ids: ownDepartments, status } = data?.user ?? {};
      if (!isActive(status)) return { id, name, memberOf: [], outsider: true };
      if (!ownDepartments)
        throw new Error('Feishu gave no departments: the app lacks the scope contact:user.department:readonly');
      const parentDepartments = await Promise.all(ownDepartments.map((ownId) => parentCache.forceFetch(ownId)));
      const departments = [...new Set([...ownDepartments, ...parentDepartments.flat(), rootDepartmentId])];
      return {
        id,
        name,
        email: accountEmail(data?.user),
        memberOf: [
          ...departments.map((item) => formatDirectoryReference('feishu', 'department', item)),
          ...(await groups),
        ],
        outsider: false,
      };
    } catch (error) {
      // Feishu returns the same error for people of another organisation and for employees that the app may not read.
      if (!hasPlatformCode(error, userNotVisibleCode)) throw error;
      log.warn({ person: id }, "Treated as an outsider. If this is an employee, widen the app's range of contacts");
      return { id, memberOf: [], outsider: true };
    }
  }

  async function fetchGroups(member_id: string): Promise<string[]> {
    const found = await fetchAllPages('member_belong', (page_token) =>
      group.memberBelong({ params: { member_id, member_id_type: 'open_id', page_size: 1000, page_token } }),
    );
    return found.flatMap((page) => page.group_list ?? []).map((id) => formatDirectoryReference('feishu', 'group', id));
  }

  async function fetchParentDepartments(department_id: string): Promise<string[]> {
    if (department_id === rootDepartmentId) return [];
    const found = await fetchAllPages('parent', (page_token) =>
      department.parent({ params: { ...openIdParams, department_id, page_size: 50, page_token } }),
    );
    return found.flatMap((page) => page.items ?? []).flatMap((item) => item.open_department_id ?? []);
  }

  async function chat(chat_id: string): Promise<ChatMembers> {
    const [{ data: info }, found] = await Promise.all([
      callMetered('chat', () => client.im.v1.chat.get({ path: { chat_id } })),
      fetchAllPages(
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
      members: toUserReferences(members.map((member) => member.member_id)),
      hasOutsiders: info.external || new Set(members.map((member) => member.tenant_key)).size > 1,
      open: info.chat_type === 'public',
    };
  }

  async function resolveReference(text: string): Promise<readonly string[]> {
    const departmentId = parsePlatformId(text, 'feishu', 'department');
    if (departmentId) return activeUserReferences(await fetchDepartmentAccounts(departmentId));
    const group_id = parsePlatformId(text, 'feishu', 'group');
    if (group_id) {
      const params = { member_id_type: 'open_id', member_type: 'user', page_size: 100 } as const;
      const found = await fetchAllPages('group', (page_token) =>
        groupMember.simplelist({ path: { group_id }, params: { ...params, page_token } }),
      );
      return toUserReferences(found.flatMap((page) => page.memberlist ?? []).map((member) => member.member_id));
    }
    if (!isEmail(text)) return toUserReferences([parsePlatformId(text, 'feishu', 'user')]);
    return activeUserReferences(await findAccountsByEmail(text));
  }

  async function hasDeactivated(email: string): Promise<boolean> {
    return (await findAccountsByEmail(email)).some(({ status }) => !isActive(status));
  }

  async function findAccountsByEmail(email: string): Promise<FeishuAccount[]> {
    const { data } = await call('email', () =>
      user.batchGetId({ params: { user_id_type: 'open_id' }, data: { emails: [email], include_resigned: true } }),
    );
    const found = (data?.user_list ?? []).flatMap(({ user_id, status }) =>
      user_id ? { open_id: user_id, status } : [],
    );
    if (found.length > 0) return found;
    // `batchGetId` does not find Feishu Mail (enterprise) addresses, and many people have no other address.
    const user_id = (await enterpriseEmailCache.forceFetch('addresses')).get(email.toLowerCase());
    if (!user_id) return [];
    const currentAccount = await call('user', () => user.get({ path: { user_id }, params: openIdParams })).then(
      (reply): FeishuAccount | undefined => reply.data?.user,
      (error: unknown) =>
        hasPlatformCode(error, userNotVisibleCode) ? { status: { is_resigned: true } } : Promise.reject(error),
    );
    return currentAccount && (!isActive(currentAccount.status) || accountEmail(currentAccount) === email.toLowerCase())
      ? [currentAccount]
      : [];
  }

  async function fetchEnterpriseEmails(): Promise<[string | undefined, string | undefined][]> {
    // An app that may read only some departments may not list the whole organisation.
    const staff = await fetchDepartmentAccounts(rootDepartmentId).catch((error: unknown) =>
      hasPlatformCode(error, '40004', '40014') ? [] : Promise.reject(error),
    );
    return staff.filter(({ email }) => !email).map((account) => [accountEmail(account), account.open_id]);
  }

  async function fetchDepartmentAccounts(topDepartmentId: string): Promise<FeishuAccount[]> {
    const ids = [topDepartmentId, ...(await fetchSubdepartments(topDepartmentId))];
    const found = await Promise.all(
      ids.map((department_id) =>
        fetchAllPages('staff', (page_token) =>
          user.findByDepartment({ params: { ...openIdParams, department_id, page_size: 50, page_token } }),
        ),
      ),
    );
    return found.flat().flatMap((page) => page.items ?? []);
  }

  /** Feishu refuses to list a large tree in one go (43010), so that is listed branch by branch. */
  async function fetchSubdepartments(department_id: string, fetch_child: boolean = true): Promise<string[]> {
    try {
      const found = await fetchAllPages('children', (page_token) =>
        department.children({
          path: { department_id },
          params: { ...openIdParams, fetch_child, page_size: 50, page_token },
        }),
      );
      return found.flatMap((page) => page.items ?? []).flatMap((item) => item.open_department_id ?? []);
    } catch (error) {
      if (!fetch_child || !hasPlatformCode(error, '43010')) throw error;
      const children = await fetchSubdepartments(department_id, false);
      return [...children, ...(await Promise.all(children.map((child) => fetchSubdepartments(child)))).flat()];
    }
  }

  async function fetchAllPages<T extends FeishuListPage>(
    endpoint: string,
    get: (token?: string) => Promise<{ data?: T }>,
    run: FeishuApi['call'] = call,
  ): Promise<T[]> {
    return fetchPages((token) => run(endpoint, () => get(token)));
  }

  return { person, chat, resolveReference, hasDeactivated };
}

function toUserReferences(ids: readonly (string | undefined)[]): string[] {
  return [...new Set(ids)].flatMap((id) => (id ? [formatDirectoryReference('feishu', 'user', id)] : []));
}

function activeUserReferences(accounts: readonly FeishuAccount[]): string[] {
  return toUserReferences(accounts.filter(({ status }) => isActive(status)).map(({ open_id }) => open_id));
}

function accountEmail(account: FeishuAccount | undefined): string | undefined {
  return (account?.email || account?.enterprise_email)?.toLowerCase() || undefined;
}

/** Feishu leaves out, with no error, any field that the app has no scope for. */
function isActive(status: FeishuAccountStatus | undefined): boolean {
  if (!status) throw new Error('Feishu gave no account status: the app lacks the scope contact:user.employee:readonly');
  return !(status.is_resigned || status.is_frozen || status.is_exited);
}
