import { once } from 'node:events';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { packagePath } from '../../package-path.js';
import type { Imported, TableFile } from './imported.js';
import { naming, refuse, spender } from './limits.js';
import type { Staged, StagingJob } from './stage-files.js';

export { isTableFile } from './file-kind.js';

/** Each import takes a thread and a few times its files' size in memory. */
const inTurn = pLimit(2);

/** Creates or replaces the DuckDB file `target`. On failure it leaves nothing behind, and an older `target` as it was. */
export async function importFiles(
  files: readonly TableFile[],
  target: string,
  signal?: AbortSignal,
): Promise<Imported> {
  if (files.length === 0) refuse('There is no file to read.');
  const spend = spender({});
  for (const { name, bytes } of files) await naming(name, () => spend('bytes', bytes.length));

  return inTurn(async () => {
    signal?.throwIfAborted();
    const folder = await mkdtemp(`${target}.part-`);
    try {
      const [staged, { loadTables }] = await Promise.all([
        stageInThread({ files, folder }, signal),
        import('./load-tables.js'),
      ]);
      const database = join(folder, 'tables.duckdb');
      const tables = await loadTables(staged, database, signal);
      await rename(database, target);
      return { tables, skippedSheets: staged.skippedSheets };
    } catch (error) {
      throw signal?.aborted ? signal.reason : error;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  });
}

/** DuckDB stays out of the thread: it has threads of its own, and ending a worker under a native call is unsafe. */
async function stageInThread(job: StagingJob, signal?: AbortSignal): Promise<Staged> {
  const worker = new Worker(packagePath('dist/src/datasources/file/staging-worker.js'), {
    workerData: job,
    execArgv: [],
  });
  try {
    const [outcome] = (await once(worker, 'message', { signal })) as [Staged | string];
    return typeof outcome === 'string' ? refuse(outcome) : outcome;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    return refuse('There is not enough memory to read it. Send a part of it.');
  } finally {
    await worker.terminate();
  }
}
