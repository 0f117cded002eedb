import { z } from 'zod';

/** What a model says about a column of its SQL. It counts only where the SQL itself does not tell. */
export const columnHintSchema = z.object({
  name: z.string(),
  /** `label` names or groups rows, and is no figure. `percent` is a fraction. */
  is: z.enum(['label', 'number', 'currency', 'percent']),
  unit: z.string().max(12).optional(),
});

export type ColumnHint = Readonly<z.infer<typeof columnHintSchema>>;
