import type { GridDocument } from '../../../src/datasources/file/import-summary.js';
import { createUsageCounter } from '../../../src/datasources/file/limits.js';
import type { FeishuApi } from '../api.js';
import type { FeishuDocument } from './locate.js';
import { readBase } from './read-base.js';
import { readSheets } from './read-sheets.js';

export async function readDocument(api: FeishuApi, { type, token, title }: FeishuDocument): Promise<GridDocument> {
  const read = type === 'sheet' ? readSheets : readBase;
  return { name: title || 'data', sheets: await read(api, token, createUsageCounter({})) };
}
