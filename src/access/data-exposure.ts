import { z } from 'zod';
import { sqlOrigins } from '../guard/guarded-sql.js';

export const exposedStatementSchema = z.object({ sql: z.string(), authorship: z.enum(sqlOrigins) });

export type ExposedStatement = Readonly<z.infer<typeof exposedStatementSchema>>;

/** The data that a message reveals: the rows of some statements, or (`view`) anything that the asker can see. */
export type DataExposure = readonly ExposedStatement[] | 'view';
