import { page } from './contact-routes.js';
import type { App } from './fake.js';
import { type Call, failure, type Route } from './route.js';

export interface FakeWikiMember {
  member_type: string;
  member_id: string;
  member_role: 'admin' | 'member';
}

export interface FakeDocument {
  type: 'sheet' | 'bitable' | 'docx';
  title: string;
  owner: string;
  modifiedAt?: number;
  wikiToken?: string;
  linkShare?: string;
  collaborators?: { member_type: string; member_id: string; perm: string; type?: string }[];
  hiddenFromApp?: boolean;
  advanced?: boolean;
  managedByApp?: boolean;
  /** Stands for the limit of 10 MB on a reply. */
  maxCells?: number;
  /** This many reads of values or records are refused as too frequent. */
  busy?: number;
  /** This many reads of records find the Base still working on an edit. */
  notReady?: number;
  sheets?: { title: string; values: unknown[][]; hidden?: boolean; merges?: object[] }[];
  tables?: { name: string; fields: Record<string, number>; records: object[] }[];
}

/** A new sheet's grid. */
const grid = { rows: 200, columns: 20 };

export function documentRoutes(app: App): Route[] {
  const inWiki = (token: string | null) => [...app.documents].find(([, { wikiToken }]) => wikiToken === token);
  const modified = ({ modifiedAt = 1_700_000_000 }: FakeDocument) => String(modifiedAt);

  function open(token: string | undefined, type: string | undefined, missing: number, denied: number) {
    const document = app.documents.get(token ?? '');
    if (!document || (type && document.type !== type)) throw failure(missing, 'not found');
    if (document.hiddenFromApp)
      throw failure(denied, 'permission denied', [91403, 1063002].includes(denied) ? 403 : 400);
    return document;
  }
  const base = (token: string) => open(token, 'bitable', 91402, 91403);
  const permissions = ({ query }: Call, token: string) =>
    query.get('type') === 'wiki'
      ? open(inWiki(token)?.[0], undefined, 1063001, 1063002)
      : open(token, String(query.get('type')), 1063001, 1063002);

  function table(token: string, id: string) {
    const found = base(token).tables?.[Number(id.slice(3))];
    if (!found) throw failure(1254041, 'TableIdNotFound', 200);
    return found;
  }

  function throttle(document: FakeDocument, code: number) {
    if (!document.busy) return;
    document.busy--;
    throw failure(code, 'TooManyRequest', 200);
  }

  function node({ query }: Call) {
    const token = inWiki(query.get('token'))?.[0];
    const document = open(token, undefined, 131005, 131006);
    const { type, title, owner, wikiToken } = document;
    const tokens = { node_token: wikiToken, origin_node_token: wikiToken, obj_token: token };
    return { data: { node: { ...tokens, obj_type: type, title, owner, obj_edit_time: modified(document) } } };
  }

  function metas({ json }: Call) {
    const [{ doc_token, doc_type }] = json.request_docs as unknown as Record<string, string>[];
    const document = app.documents.get(doc_token);
    if (document?.type !== doc_type || document.hiddenFromApp)
      return { data: { failed_list: [{ token: doc_token, code: document?.hiddenFromApp ? 970003 : 970005 }] } };
    const { title, owner } = document;
    return {
      data: { metas: [{ doc_token, doc_type, title, owner_id: owner, latest_modify_time: modified(document) }] },
    };
  }

  function sheets(_call: Call, token: string) {
    const all = open(token, 'sheet', 1310214, 1310213).sheets?.map(({ values, hidden = false, ...sheet }, index) => ({
      ...sheet,
      hidden,
      index,
      sheet_id: `s${index}`,
      resource_type: 'sheet',
      grid_properties: { row_count: Math.max(values.length, grid.rows), column_count: grid.columns },
    }));
    return { data: { sheets: all } };
  }

  function values(_call: Call, token: string, range: string) {
    const document = open(token, 'sheet', 90214, 90213);
    throttle(document, 90217);
    const [, index, first, last] = (/^s(\d+)!A(\d+):T(\d+)$/.exec(decodeURIComponent(range)) ?? []).map(Number);
    const sheet = document.sheets?.[index];
    if (!sheet) throw failure(90202, 'wrong range', 200);
    const length = last - first + 1;
    if (length * grid.columns > (document.maxCells ?? Infinity)) throw failure(90221, 'TooLargeResponse', 200);
    const rows = Array.from({ length }, (_, row) =>
      Array.from({ length: grid.columns }, (_, column) => sheet.values[first - 1 + row]?.[column] ?? null),
    );
    return { data: { valueRange: { majorDimension: 'ROWS', range, values: rows } } };
  }

  function spaceMembers(call: Call, id: string) {
    const members = app.wikiSpaces.get(id);
    if (!members) throw failure(131006, 'permission denied');
    return page(call, 50, members, 'members');
  }

  function baseInfo(_call: Call, token: string) {
    const { title, advanced = false } = base(token);
    return { data: { app: { app_token: token, name: title, is_advanced: advanced, time_zone: 'Asia/Shanghai' } } };
  }

  function tables(call: Call, token: string) {
    const all = (base(token).tables ?? []).map(({ name }, index) => ({ name, table_id: `tbl${index}` }));
    return page(call, 100, all);
  }

  function fields(call: Call, token: string, id: string) {
    const all = Object.entries(table(token, id).fields).map(([field_name, type]) => ({ field_name, type }));
    return page(call, 100, all);
  }

  function records(call: Call, token: string, id: string) {
    const document = base(token);
    throttle(document, 1254290);
    if (document.notReady) {
      document.notReady--;
      throw failure(1254607, 'Data not ready, please try again later');
    }
    const cells = Number(call.query.get('page_size')) * Object.keys(table(token, id).fields).length;
    if (cells > (document.maxCells ?? Infinity)) throw failure(1254030, 'TooLargeResponse', 200);
    const all = table(token, id).records.map((fields, index) => ({ record_id: `rec${id.slice(3)}x${index}`, fields }));
    return page(call, 500, all);
  }

  const collaborators = (call: Call, token: string) => ({ data: { items: permissions(call, token).collaborators } });
  const appMay = (call: Call, token: string) => ({
    data: { auth_result: call.query.get('action') === 'view' || permissions(call, token).managedByApp === true },
  });
  const sharing = (call: Call, token: string) => ({
    data: { permission_public: { link_share_entity: permissions(call, token).linkShare ?? 'closed' } },
  });

  return [
    ['GET /wiki/v2/spaces/get_node', 'lookup', node],
    ['GET /wiki/v2/spaces/*/members', 'lookup', spaceMembers],
    ['POST /drive/v1/metas/batch_query', 'lookup', metas],
    ['GET /drive/v1/permissions/*/members', 'lookup', collaborators],
    ['GET /drive/v1/permissions/*/members/auth', 'lookup', appMay],
    ['GET /drive/v2/permissions/*/public', 'lookup', sharing],
    ['GET /sheets/v3/spreadsheets/*/sheets/query', 'lookup', sheets],
    ['GET /sheets/v2/spreadsheets/*/values/*', 'lookup', values],
    ['GET /bitable/v1/apps/*', 'lookup', baseInfo],
    ['GET /bitable/v1/apps/*/tables', 'lookup', tables],
    ['GET /bitable/v1/apps/*/tables/*/fields', 'lookup', fields],
    ['POST /bitable/v1/apps/*/tables/*/records/search', 'lookup', records],
  ];
}
