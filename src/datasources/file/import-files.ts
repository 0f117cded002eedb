import { once } from 'node:events';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { packagePath } from '../../base/package-path.js';
import { throwProblem } from '../../base/problem.js';
import type { ProblemDetail } from '../../base/problems/definition.js';
import type { FileImportSummary, TableSource } from './import-summary.js';
import { createUsageCounter, withErrorPrefix } from './limits.js';
import type { FileReadings } from './readings.js';
import type { StagedFiles, StagingJob } from './stage-files.js';

/** Each import takes a thread and a few times its files' size in memory. */
const limitImports = pLimit(2);

/** Creates or replaces the DuckDB file `target`. On failure it leaves nothing behind, and an older `target` as it was. */
export async function importFiles(
  files: readonly TableSource[],
  target: string,
  signal?: AbortSignal,
  readings: FileReadings = {},
): Promise<FileImportSummary> {
  if (files.length === 0) throwProblem('no_file_to_read');
  const addUsage = createUsageCounter({});
  for (const file of files)
    if ('bytes' in file) await withErrorPrefix({ file: file.name }, () => addUsage('bytes', file.bytes.length));

  return limitImports(async () => {
    signal?.throwIfAborted();
    const folder = await mkdtemp(`${target}.part-`);
    try {
      const [staged, { loadTables }] = await Promise.all([
        stageInThread({ files, folder, readings }, signal),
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
async function stageInThread(job: StagingJob, signal?: AbortSignal): Promise<StagedFiles> {
  const worker = new Worker(packagePath('dist/src/datasources/file/staging-worker.js'), {
    workerData: job,
    execArgv: [],
  });
  try {
    const [outcome] = (await once(worker, 'message', { signal })) as [StagedFiles | { problem: ProblemDetail }];
    return 'problem' in outcome ? throwProblem(outcome.problem) : outcome;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    return throwProblem('file_staging_out_of_memory');
  } finally {
    await worker.terminate();
  }
}
