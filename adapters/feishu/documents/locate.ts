import { Problem } from '../../../src/base/problem.js';
import type { FeishuApi } from '../api.js';

export interface FeishuDocument {
  readonly type: 'sheet' | 'bitable';
  readonly token: string;
  /** The wiki page that holds it, and whose permissions apply. */
  readonly wikiToken?: string;
  readonly title: string;
  readonly ownerId: string;
  readonly modifiedAt: string;
}

/** Finds the document at a link's path. Undefined for a wiki page that is neither a Sheet nor a Base. */
export async function locateDocument({ client, call }: FeishuApi, path: string): Promise<FeishuDocument | undefined> {
  const [kind, token = ''] = path.split('/');
  if (kind === 'wiki') {
    const { data } = await call('wiki_node', () => client.wiki.v2.space.getNode({ params: { token } }));
    const { obj_type: type, obj_token, title = '', owner = '', obj_edit_time, origin_node_token } = data?.node ?? {};
    if (!obj_token || !obj_edit_time) throw new Error('Feishu did not give the wiki page');
    if (type !== 'sheet' && type !== 'bitable') return undefined;
    // Someone who may open a shortcut may still not open its target.
    const wikiToken = origin_node_token || token;
    return { type, token: obj_token, wikiToken, title, ownerId: owner, modifiedAt: obj_edit_time };
  }
  const type = kind === 'base' ? 'bitable' : 'sheet';
  const { data } = await call('metas', () =>
    client.drive.v1.meta.batchQuery({
      params: { user_id_type: 'open_id' },
      data: { request_docs: [{ doc_token: token, doc_type: type }] },
    }),
  );
  const [meta] = data?.metas ?? [];
  if (!meta) throw new Problem('document_not_shared');
  return { type, token, title: meta.title, ownerId: meta.owner_id, modifiedAt: meta.latest_modify_time };
}
