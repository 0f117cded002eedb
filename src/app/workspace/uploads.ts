import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { unrestrictedAccess } from '../../access/people/roster.js';
import { type Agent, createAgent, createDataReader } from '../../agent/agent.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { openCatalog } from '../../catalog/catalog.js';
import { createDataEnds } from '../../catalog/data-ends/data-ends.js';
import type { UploadAgents } from '../../conversation/uploads.js';
import type { Datasource } from '../../datasources/datasource.js';
import { datasourceSchema } from '../../datasources/datasource-config.js';
import type { FileImportSummary, TableSource } from '../../datasources/file/import-summary.js';
import type { FileReadings } from '../../datasources/file/readings.js';
import { openKnowledge } from '../../knowledge/knowledge.js';
import { detectTimeStorage } from '../../semantic/load/time/detect-time-storage.js';
import { hasJudgedValues, type ValueVerdict } from '../../semantic/sensitivity/judge-values.js';
import type { Column, Schema } from '../../sql/schema.js';
import { noopStore } from '../../store/key-value.js';
import type { Store } from '../../store/store.js';
import { inferFileModel } from './infer-file-model.js';
import type { DatasourceDependencies } from './open-datasource.js';
import { openDatasource } from './open-datasource.js';
import { sampleTable } from './sample-table.js';

interface UploadDependencies extends DatasourceDependencies {
  readonly store: Store;
  readonly log: Log;
}

interface OpenedUpload {
  readonly data: Pick<Agent, 'datasource' | 'schema' | 'model' | 'catalog' | 'dataEnds'>;
  readonly imported: FileImportSummary;
  remove(): Promise<void>;
}

export const tempFolderPrefix = 'tabletalk-upload-';
const idleMs = 30 * 60_000;
const staleFolderAgeMs = 24 * 3_600_000;

export function openUploadAgents(dependencies: UploadDependencies): UploadAgents {
  const { store, log } = dependencies;
  const removing = new Set<Promise<unknown>>();
  const opened = new LRUCache<string, Promise<OpenedUpload>>({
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

  async function importUpload(
    timezone: string,
    fetch: () => Promise<TableSource[]>,
    readings: FileReadings,
  ): Promise<OpenedUpload> {
    await removeStaleFolders();
    const folder = await mkdtemp(join(tmpdir(), tempFolderPrefix));
    let close = async (): Promise<void> => {};
    const remove = (): Promise<void> => close().finally(() => rm(folder, { recursive: true, force: true }));
    try {
      const file = join(folder, 'upload.duckdb');
      const imported = await (await import('../../datasources/file/import-files.js')).importFiles(
        await fetch(),
        file,
        undefined,
        readings,
      );
      const declaration = datasourceSchema.parse({ url: `duckdb:${file}`, concurrency: 2, cache: '0s' });
      const { datasource } = await openDatasource(declaration, timezone, dependencies);
      close = datasource.close;
      const schema = await datasource.schema();
      const inferred = { ...(await inferFileModel(schema, datasource)), uploaded: true as const };
      const allRows = unrestrictedAccess(schema, inferred, datasource.dialect);
      const dated = await detectTimeStorage(inferred, createDataReader(allRows, datasource));
      const verdicts = await judgeAllValues(schema, datasource);
      const model = { ...dated, valueVerdict: (column: Column) => verdicts.get(column) };
      return {
        imported,
        remove,
        data: {
          datasource,
          schema,
          model,
          // The store gets nothing, so that an upload's values do not stay there after it is gone.
          catalog: await openCatalog({ schema, model, store: noopStore, key: 'upload', log }),
          dataEnds: createDataEnds({
            access: unrestrictedAccess(schema, model, datasource.dialect),
            datasource,
            store: noopStore,
            now: dependencies.now,
            log,
          }),
        },
      };
    } catch (error) {
      await remove();
      throw error;
    }
  }

  async function open(
    readings: FileReadings,
    ...request: Parameters<UploadAgents['open']>
  ): ReturnType<UploadAgents['open']> {
    const [{ id, files }, chatAgent, timezone, fetch] = request;
    const key = digest(id, readings);
    const opening = opened.get(key) ?? importUpload(timezone, fetch, readings);
    opened.set(key, opening);
    const { data, imported } = await opening.catch((error: unknown) => {
      opened.delete(key);
      throw error;
    });
    // The grants and approvals are about the company's tables; personal columns stay masked.
    const config = {
      ...chatAgent.config,
      access: undefined,
      minGroupSize: undefined,
      approval: { ...chatAgent.config.approval, when: [] },
      // With no approval rules, nothing would hold back a call.
      tools: chatAgent.config.approval.when.includes('always') ? {} : chatAgent.config.tools,
    };
    // Use empty knowledge: anyone may upload a file, including people who may not read the agent's documents.
    const knowledge = openKnowledge({ agent: `${chatAgent.name} ${id}`, store, log });
    return {
      imported,
      agent: createAgent({
        ...chatAgent,
        ...data,
        config,
        knowledge,
        imported: undefined,
        fileReadings: { tables: imported.tables, choose: async (chosen) => (await open(chosen, ...request)).agent },
        key: `${chatAgent.name} ${id}`,
        files: files.map(({ name }) => name),
      }),
    };
  }

  return {
    open: (...request) => open({}, ...request),
    async close() {
      opened.clear();
      await Promise.all(removing);
    },
  };
}

async function judgeAllValues(schema: Schema, datasource: Datasource): Promise<Map<Column, ValueVerdict>> {
  const samples = await Promise.all(
    schema.tables.map((table) => sampleTable(table, table.columns.filter(hasJudgedValues), schema, datasource)),
  );
  return new Map(samples.flatMap(({ verdicts }) => [...verdicts]));
}

/** Removes temporary folders left by a killed process. */
async function removeStaleFolders(): Promise<void> {
  for (const name of (await readdir(tmpdir())).filter((each) => each.startsWith(tempFolderPrefix))) {
    const folder = join(tmpdir(), name);
    // Another process may be removing it, or own it.
    await stat(folder)
      .then(({ mtimeMs }) => (Date.now() - mtimeMs > staleFolderAgeMs ? rm(folder, { recursive: true }) : undefined))
      .catch(() => {});
  }
}
