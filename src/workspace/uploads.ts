import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { openCatalog } from '../catalog/catalog.js';
import { datasourceSchema } from '../config/config.js';
import type { SharedFile } from '../conversation/chat-event.js';
import type { Imported, TableFile } from '../datasources/file/imported.js';
import { openKnowledge } from '../knowledge/knowledge.js';
import { inferModel } from '../semantic/infer-model.js';
import type { KeyValue } from '../store/key-value.js';
import { type Agent, agentOn } from './agent.js';
import { openDatasource } from './open-datasource.js';
import type { WorkspaceParts } from './workspace.js';

/** Files that were dropped into a thread. The platform keeps them, so any process can read them in again. */
export interface Upload {
  /** That of the turn that brought them. */
  readonly id: string;
  readonly files: readonly SharedFile[];
  readonly at: number;
  readonly inGroup: boolean;
}

export interface Uploads {
  /** An agent for the files alone, with the limits and instructions of the chat's own. */
  open(
    upload: Upload,
    host: Agent,
    timezone: string,
    fetch: () => Promise<TableFile[]>,
  ): Promise<{ agent: Agent; imported: Imported }>;
  close(): Promise<void>;
}

interface Opened {
  readonly data: Pick<Agent, 'datasource' | 'schema' | 'model' | 'catalog'>;
  readonly imported: Imported;
  remove(): Promise<void>;
}

const prefix = 'tabletalk-upload-';
const idleMs = 30 * 60_000;
const leftOverMs = 24 * 3_600_000;
/** An upload's values are not to outlive it in the store. */
const nowhere: KeyValue = { get: async () => undefined, set: async () => {} };

export function openUploads(parts: WorkspaceParts): Uploads {
  const { store, log } = parts;
  const removing = new Set<Promise<unknown>>();
  const opened = new LRUCache<string, Promise<Opened>>({
    max: 32,
    ttl: idleMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose(opening) {
      const removal: Promise<unknown> = opening
        .then(({ remove }) => remove())
        .catch(() => {})
        .then(() => removing.delete(removal));
      removing.add(removal);
    },
  });

  async function read(timezone: string, fetch: () => Promise<TableFile[]>): Promise<Opened> {
    await removeLeftOvers();
    const folder = await mkdtemp(join(tmpdir(), prefix));
    let close = async (): Promise<void> => {};
    const remove = (): Promise<void> => close().finally(() => rm(folder, { recursive: true, force: true }));
    try {
      const file = join(folder, 'upload.duckdb');
      const imported = await (await import('../datasources/file/import-files.js')).importFiles(await fetch(), file);
      const declaration = datasourceSchema.parse({ url: `duckdb:${file}`, concurrency: 2, cache: '0s' });
      const { datasource } = await openDatasource(declaration, timezone, parts);
      close = datasource.close;
      const schema = await datasource.schema();
      const model = inferModel(schema, datasource.dialect);
      return {
        imported,
        remove,
        data: {
          datasource,
          schema,
          model,
          catalog: await openCatalog({ schema, model, store: nowhere, key: 'upload', log }),
        },
      };
    } catch (error) {
      await remove();
      throw error;
    }
  }

  return {
    async open({ id, files }, host, timezone, fetch) {
      const opening = opened.get(id) ?? read(timezone, fetch);
      opened.set(id, opening);
      const { data, imported } = await opening.catch((error: unknown) => {
        opened.delete(id);
        throw error;
      });
      // The grants and approvals are about the company's tables; personal columns stay masked.
      const config = {
        ...host.config,
        access: undefined,
        minGroupSize: undefined,
        approval: { ...host.config.approval, when: [] },
      };
      // Anyone may drop a file, also someone whom no grant lets read the agent's documents.
      const knowledge = openKnowledge({ agent: `${host.name} ${id}`, store, log });
      return {
        imported,
        agent: agentOn({
          ...host,
          ...data,
          config,
          knowledge,
          imported: undefined,
          key: `${host.name} ${id}`,
          files: files.map(({ name }) => name),
        }),
      };
    },
    async close() {
      opened.clear();
      await Promise.all(removing);
    },
  };
}

/** What a killed process left behind. */
async function removeLeftOvers(): Promise<void> {
  for (const name of (await readdir(tmpdir())).filter((each) => each.startsWith(prefix))) {
    const folder = join(tmpdir(), name);
    // Another process may be removing it, or own it.
    await stat(folder)
      .then(({ mtimeMs }) => (Date.now() - mtimeMs > leftOverMs ? rm(folder, { recursive: true }) : undefined))
      .catch(() => {});
  }
}
