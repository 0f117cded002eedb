import { z } from 'zod';

/** The keys of a metric on a table, as the model file has them. */
const tableSumSchema = z.object({
  table: z.string(),
  sql: z.string(),
  filter: z.string().optional(),
  time: z.string(),
});

/** What a search proposes for a metric. It travels through the console's form to be saved. */
export const foundDefinitionSchema = tableSumSchema.extend({
  /** Refunds or charges in another table. */
  adjustment: tableSumSchema.extend({ sign: z.enum(['+', '-']) }).optional(),
  /** The tables whose `filter` leaves out rows that the figure counts. */
  liftedFilters: z.array(z.string()),
});

export type TableSum = z.infer<typeof tableSumSchema>;
export type FoundDefinition = z.infer<typeof foundDefinitionSchema>;

/** One difference from the metric as it is. `text` is SQL, or a time zone's name. */
export interface DefinitionChange {
  readonly kind:
    | 'amount'
    | 'time'
    | 'condition'
    | 'without_condition'
    | 'without_table_filter'
    | 'negative_rows'
    | 'subtract'
    | 'add'
    | 'timezone'
    | 'data_timezone';
  readonly text: string;
}

export function tableSumText({ table, sql, filter, time }: TableSum): string {
  return `${sql} FROM ${table}${filter ? ` WHERE ${filter}` : ''} DATED BY ${time}`;
}
