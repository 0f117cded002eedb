import type { GridDocument } from '../datasources/file/import-summary.js';
import type { SharedFile } from './chat-event.js';

/** Those who are known to be allowed to open a document. */
export interface DocumentReaders {
  /** Every member of the organisation. */
  readonly everyone: boolean;
  /** Platform ids of people, departments and groups. */
  readonly people: readonly string[];
  /** The ids of chats whose members may open it. */
  readonly chats: readonly string[];
}

/** The platform's online spreadsheets. The bot reads them as itself, so the core checks who else may. */
export interface LinkedDocuments {
  /** Undefined if the link is to something other than a spreadsheet. Unless `fresh`, it may be a minute old. */
  describe(
    link: SharedFile,
    options: { fresh: boolean },
  ): Promise<{ readonly title: string; readonly readers: DocumentReaders } | undefined>;
  read(link: SharedFile): Promise<GridDocument>;
}
