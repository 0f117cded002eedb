import type { SqlOrigin } from '../guard/guarded-sql.js';

export interface ExposedStatement {
  readonly sql: string;
  readonly authorship: SqlOrigin;
}

/** The data that a message reveals: the rows of some statements, or (`view`) anything that the asker can see. */
export type DataExposure = readonly ExposedStatement[] | 'view';
