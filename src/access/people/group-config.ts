import { z } from 'zod';

export const peopleSchema = z.array(z.string().min(1));
const attribute = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const groupSchema = z.strictObject({
  members: peopleSchema.default([]),
  attributes: z.record(z.string(), z.union([attribute.transform((value) => [value]), z.array(attribute)])).default({}),
  /** The first column names the person; the others are their attributes. */
  from: z.strictObject({ datasource: z.string(), sql: z.string() }).optional(),
});

export type GroupConfig = z.infer<typeof groupSchema>;
