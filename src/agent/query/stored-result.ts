import { z } from 'zod';
import { timestampedResultSchema } from '../../datasources/result-cache.js';

/** A turn's rows, under the digest of the guarded SQL that made them. */
export const storedResultSchema = timestampedResultSchema.extend({ key: z.string() });

export type StoredResult = Readonly<z.infer<typeof storedResultSchema>>;
