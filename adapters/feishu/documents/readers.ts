import type { Directory } from '../../../src/access/people/directory.js';
import type { DocumentReaders } from '../../../src/conversation/linked-documents.js';
import { formatDirectoryReference } from '../../shared/directory-reference.js';
import { hasPlatformCode } from '../../shared/platform-error.js';
import type { FeishuApi } from '../api.js';
import { fetchPages } from '../pages.js';
import type { FeishuDocument } from './locate.js';

interface Collaborator {
  readonly member_type: string;
  readonly member_id: string;
  readonly type?: string;
}

const referenceKinds = { openid: 'user', opendepartmentid: 'department', groupid: 'group' } as const;
const wikiSpaceDeniedCode = '131006';

/**
 * Feishu's permission check answers only for the caller, which is the app. So the readers are worked out from the
 * owner, the collaborators and link sharing. Access that Feishu does not show to the app does not count.
 */
export async function fetchDocumentReaders(
  api: FeishuApi,
  directory: Directory,
  { type, token, wikiToken, ownerId }: FeishuDocument,
): Promise<DocumentReaders> {
  const { client, call } = api;
  const request = { path: { token: wikiToken ?? token }, params: { type: wikiToken ? ('wiki' as const) : type } };
  const [sharing, members, base] = await Promise.all([
    call('sharing', () => client.drive.v2.permissionPublic.get(request)),
    call('collaborators', () => client.drive.v1.permissionMember.list(request)),
    type === 'bitable' ? call('base', () => client.bitable.v1.app.get({ path: { app_token: token } })) : undefined,
  ]);
  // Advanced permissions hide rows and fields from everyone except those who manage the Base.
  const managersOnly = base !== undefined && base.data?.app?.is_advanced !== false;
  const listed = (members.data?.items ?? []).filter(({ perm }) => !managersOnly || perm === 'full_access');
  const collaborators = (await Promise.all(listed.map((member) => expandWikiSpace(api, member)))).flat();
  const idsOf = (kind: string): string[] =>
    collaborators.filter(({ member_type }) => member_type === kind).map(({ member_id }) => member_id);

  const owner = formatDirectoryReference('feishu', 'user', ownerId);
  const link = managersOnly ? '' : (sharing.data?.permission_public?.link_share_entity ?? '');
  // "Tenant" is the owner's organisation, which may not be ours.
  const isOurs = (): Promise<boolean> =>
    directory.person(owner).then(
      ({ outsider }) => !outsider,
      () => false,
    );
  return {
    everyone: link.startsWith('anyone_') || (link.includes('tenant_') && (await isOurs())),
    people: [
      owner,
      ...Object.entries(referenceKinds).flatMap(([memberType, kind]) =>
        idsOf(memberType).map((id) => formatDirectoryReference('feishu', kind, id)),
      ),
    ],
    chats: idsOf('openchat'),
  };
}

async function expandWikiSpace({ client, call }: FeishuApi, member: Collaborator): Promise<Collaborator[]> {
  if (member.member_type !== 'wikispaceid') return [member];
  const pages = await fetchPages((page_token) =>
    call('wiki_members', () =>
      client.wiki.v2.spaceMember.list({ path: { space_id: member.member_id }, params: { page_size: 50, page_token } }),
    ),
  ).catch((error: unknown) => (hasPlatformCode(error, wikiSpaceDeniedCode) ? [] : Promise.reject(error)));
  // The list does not tell a space's viewers from its editors, so a grant to one of them counts only for its admins.
  return pages
    .flatMap((page) => page.members ?? [])
    .filter(({ member_role }) => member.type === 'wiki_space_member' || member_role === 'admin');
}
