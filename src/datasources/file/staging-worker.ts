import { parentPort, workerData } from 'node:worker_threads';
import { Problem } from '../../base/problem.js';
import { type StagingJob, stageFiles } from './stage-files.js';

// An error loses its class between threads, so a `Problem` is sent as its detail.
parentPort?.postMessage(
  await stageFiles(workerData as StagingJob).catch((error: unknown) => {
    if (error instanceof Problem) return { problem: error.detail };
    throw error;
  }),
);
