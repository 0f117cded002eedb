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

/** Those of a group from a company table are not known until it has been read. */
export function groupAttributeNames(
  groups: Readonly<Record<string, GroupConfig>>,
): Record<string, string[] | undefined> {
  return Object.fromEntries(
    Object.entries(groups).map(([name, { from, attributes }]) => [name, from ? undefined : Object.keys(attributes)]),
  );
}
