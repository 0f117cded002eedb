import { z } from 'zod';
import { spellingNoteSchema } from '../../checks/values/cover-spellings.js';
import { timestampedResultSchema } from '../../datasources/result-cache.js';

/** A turn's rows, under the digest of the guarded SQL of its query. */
export const storedResultSchema = timestampedResultSchema.extend({
  key: z.string(),
  /** The SQL that ran, with all the spellings of its values, and what the card says about them. */
  spellings: z.object({ sql: z.string(), notes: z.array(spellingNoteSchema).readonly() }).optional(),
});

export type StoredResult = Readonly<z.infer<typeof storedResultSchema>>;
