import { LRUCache } from 'lru-cache';
import type { Directory } from '../../../src/access/people/directory.js';
import { throwProblem } from '../../../src/base/problem.js';
import type { DocumentReaders, LinkedDocuments } from '../../../src/conversation/linked-documents.js';
import type { FeishuApi } from '../api.js';
import { rejectWithDocumentProblem } from './document-problem.js';
import { type FeishuDocument, locateDocument } from './locate.js';
import { readDocument } from './read-document.js';
import { fetchDocumentReaders } from './readers.js';

/** Each look-up takes three or more calls of the monthly quota. */
const readersTtlMs = 60_000;

export function createFeishuDocuments(api: FeishuApi, directory: Directory): LinkedDocuments {
  const cache = new LRUCache<string, { found?: FeishuDocument & { readers: DocumentReaders } }>({
    max: 1_000,
    ttl: readersTtlMs,
    async fetchMethod(path) {
      const document = await locateDocument(api, path);
      return { found: document && { ...document, readers: await fetchDocumentReaders(api, directory, document) } };
    },
  });
  const describe = async (path: string, forceRefresh: boolean = false) =>
    (await cache.forceFetch(path, { forceRefresh }).catch(rejectWithDocumentProblem)).found;
  return {
    describe: ({ id }, { fresh }) => describe(id, fresh),
    read: async ({ id }) =>
      readDocument(api, (await describe(id)) ?? throwProblem('document_not_a_table')).catch(rejectWithDocumentProblem),
  };
}
