import type { Agent } from '../agent/agent.js';
import type { FileImportSummary, TableSource } from '../datasources/file/import-summary.js';
import type { SharedFile } from './chat-event.js';

/** Files that were dropped into a thread. The platform keeps them, so any process can read them in again. */
export interface Upload {
  /** The id of the turn in which the files were uploaded. */
  readonly id: string;
  readonly files: readonly SharedFile[];
  readonly at: number;
  readonly inGroup: boolean;
}

export interface UploadAgents {
  /** Opens an agent for the files only, with the limits and instructions of the chat's agent. */
  open(
    upload: Upload,
    chatAgent: Agent,
    timezone: string,
    fetch: () => Promise<TableSource[]>,
  ): Promise<{ agent: Agent; imported: FileImportSummary }>;
  close(): Promise<void>;
}
