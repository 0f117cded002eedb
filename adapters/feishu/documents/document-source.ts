import { z } from 'zod';
import { Problem, throwProblem } from '../../../src/base/problem.js';
import type { SourceListing } from '../../../src/datasources/file/import-summary.js';
import { defaultChatAdapterOptions } from '../../shared/chat-adapter.js';
import { createFeishuApi, type FeishuApi } from '../api.js';
import { rejectWithDocumentProblem } from './document-problem.js';
import { locateDocument } from './locate.js';
import { readDocument } from './read-document.js';

const monthMs = 31 * 24 * 3_600_000;
const firstRetryMs = 10_000;

const urlSchema = z.object({
  appId: z.string().min(1),
  appSecret: z.string().min(1),
  host: z.string().min(1),
  path: z.string().regex(/^(sheets|base|wiki)\/\w+$/),
  options: z.strictObject({
    /** A tenth of a free tenant's quota. */
    callsPerMonth: z.coerce.number().positive().default(1_000),
    sslmode: z.enum(['verify-full', 'disable']).default('verify-full'),
  }),
});

/** The Sheet or Base of a `feishu://` datasource. The more calls a refresh took, the longer the next one waits. */
export function openDocumentSource(url: string, now: () => number): () => Promise<SourceListing> {
  const { host, path, options, ...credentials } = parseUrl(url);
  const apiUrl = `${options.sslmode === 'disable' ? 'http' : 'https'}://${host}`;
  const uncounted = createFeishuApi({ ...credentials, apiUrl }, defaultChatAdapterOptions);
  let calls = 0;
  const api: FeishuApi = {
    ...uncounted,
    call: (endpoint, call) =>
      uncounted.call(endpoint, () => {
        calls++;
        return call();
      }),
  };
  let listing: SourceListing | undefined;
  let failure: unknown;
  let failures = 0;
  let dueAt = 0;

  async function fetchListing(): Promise<SourceListing> {
    const document = (await locateDocument(api, path)) ?? throwProblem('document_not_a_table');
    if (listing?.version === document.modifiedAt) return listing;
    const sources = [await readDocument(api, document)];
    return { version: document.modifiedAt, read: async () => sources };
  }

  return async () => {
    if (now() < dueAt) return listing && failures === 0 ? listing : Promise.reject(failure);
    calls = 0;
    try {
      listing = await fetchListing().catch(rejectWithDocumentProblem);
      failures = 0;
      return listing;
    } catch (error) {
      failures++;
      failure = error instanceof Problem ? error : new Problem('document_source_failed', { reason: String(error) });
      throw failure;
    } finally {
      const waitMs = (Math.max(calls, 1) * monthMs) / options.callsPerMonth;
      // After a failure, the first tries come sooner.
      dueAt = now() + (failures === 0 ? waitMs : Math.min(waitMs, firstRetryMs * 2 ** (failures - 1)));
    }
  };
}

function parseUrl(text: string): z.infer<typeof urlSchema> {
  const url = URL.parse(text);
  const parsed = urlSchema.safeParse(
    url && {
      appId: url.username,
      appSecret: url.password,
      host: url.host,
      path: url.pathname.slice(1),
      options: Object.fromEntries(url.searchParams),
    },
  );
  return parsed.data ?? throwProblem('document_url_invalid');
}
