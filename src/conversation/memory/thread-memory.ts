import type { ThreadHistory } from '../../agent/history.js';
import type { FileReadings } from '../../datasources/file/readings.js';
import type { Upload } from '../uploads.js';

/** What one person's thread holds after a turn. */
export interface ThreadMemory extends ThreadHistory {
  readonly agent: string;
  /** The chat whose binding chose the agent: a group, when its answer is followed up in private. */
  readonly homeChat: string;
  readonly upload?: Upload;
  /** What the person has said about how to read the agent's files. */
  readonly readings?: FileReadings;
}
