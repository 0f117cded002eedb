import { z } from 'zod';
import { Problem } from '../../../src/base/problem.js';
import type { GridDocument } from '../../../src/datasources/file/import-summary.js';
import type { AddFileUsage } from '../../../src/datasources/file/limits.js';
import type { RawCell } from '../../../src/datasources/file/table/grid-row.js';
import { rawCellText } from '../../../src/datasources/file/table/row.js';
import { hasPlatformCode } from '../../shared/platform-error.js';
import type { FeishuApi } from '../api.js';
import { fetchPages } from '../pages.js';
import { toRawCell } from './cell-value.js';

interface BaseTable {
  readonly name: string;
  readonly fields: readonly { readonly field_name: string; readonly type: number }[];
  readonly records: readonly { readonly record_id?: string; readonly fields: Readonly<Record<string, unknown>> }[];
}

/** Date, time of creation, time of last change. */
const dateTypes = [5, 1001, 1002];
const checkboxType = 7;
const buttonType = 3001;
const tooLargeCode = '1254030';
/** A formula or a lookup, with the field type of its result. */
const computedSchema = z.object({ type: z.number(), value: z.unknown() });
const recordLinksSchema = z.object({ link_record_ids: z.array(z.string()) });

export async function readBase(
  api: FeishuApi,
  app_token: string,
  addUsage: AddFileUsage,
): Promise<GridDocument['sheets']> {
  const { data } = await api.call('base', () => api.client.bitable.v1.app.get({ path: { app_token } }));
  if (data?.app?.is_advanced) await requireManager(api, app_token);
  const timeZone = z.string().parse(data?.app?.time_zone);
  // Swedish dates are written as in ISO 8601.
  const timeFormat = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  const tables = await fetchTables(api, app_token, addUsage);
  const titles = new Map<string | undefined, string>();

  function toCell(type: number, value: unknown): RawCell {
    if (typeof value === 'number' && dateTypes.includes(type)) return timeFormat.format(value).replace(' 00:00:00', '');
    if (typeof value !== 'object' || value === null) return toRawCell(value ?? (type === checkboxType ? false : ''));
    if (Array.isArray(value)) return value.length === 1 ? toCell(type, value[0]) : toRawCell(value);
    const computed = computedSchema.safeParse(value).data;
    if (computed) return toCell(computed.type, computed.value);
    const links = recordLinksSchema.safeParse(value).data;
    return toRawCell(links ? links.link_record_ids.map((id) => titles.get(id) ?? id) : value);
  }

  // A link to a record is shown as that record's first field.
  for (const { fields, records } of tables)
    for (const { field_name, type } of fields.slice(0, 1))
      for (const record of records) titles.set(record.record_id, rawCellText(toCell(type, record.fields[field_name])));

  return tables.map(({ name, fields, records }) => {
    const rows = records
      .filter((record) => Object.keys(record.fields).length > 0)
      .map((record) => fields.map(({ field_name, type }) => toCell(type, record.fields[field_name])))
      .filter((cells) => cells.some((cell) => cell !== ''));
    const all = rows.length > 0 ? [fields.map(({ field_name }) => field_name), ...rows] : [];
    return { name, rows: all.map((cells, index) => ({ line: index + 1, cells })) };
  });
}

/** With advanced permissions, Feishu leaves out the records that the app may not see, and reports no error. */
async function requireManager({ client, call }: FeishuApi, token: string): Promise<void> {
  const { data } = await call('own_permission', () =>
    client.drive.v1.permissionMember.auth({ path: { token }, params: { type: 'bitable', action: 'manage_public' } }),
  );
  if (!data?.auth_result) throw new Problem('base_not_managed');
}

async function fetchTables(
  { client, call }: FeishuApi,
  app_token: string,
  addUsage: AddFileUsage,
): Promise<BaseTable[]> {
  const { appTable, appTableField, appTableRecord } = client.bitable.v1;
  const listed = await fetchPages((page_token) =>
    call('base_tables', () => appTable.list({ path: { app_token }, params: { page_size: 100, page_token } })),
  );
  const tables: BaseTable[] = [];
  for (const { table_id = '', name = '' } of listed.flatMap((page) => page.items ?? [])) {
    const path = { app_token, table_id };
    const fieldPages = await fetchPages((page_token) =>
      call('base_fields', () => appTableField.list({ path, params: { page_size: 100, page_token } })),
    );
    const fields = fieldPages.flatMap((page) => page.items ?? []).filter(({ type }) => type !== buttonType);
    let page_size = 500;
    const search = (page_token?: string): ReturnType<typeof appTableRecord.search> =>
      call('base_records', () => appTableRecord.search({ path, params: { page_size, page_token }, data: {} })).catch(
        (error: unknown) => {
          if (page_size === 1 || !hasPlatformCode(error, tooLargeCode)) throw error;
          page_size = Math.ceil(page_size / 2);
          return search(page_token);
        },
      );
    const recordPages = await fetchPages(async (page_token) => {
      const reply = await search(page_token);
      addUsage('cells', (reply.data?.items?.length ?? 0) * fields.length);
      return reply;
    });
    tables.push({ name, fields, records: recordPages.flatMap((page) => page.items ?? []) });
  }
  return tables;
}
