import { z } from 'zod';

const allOrSome = z.union([z.literal('*'), z.array(z.string())]);

export const grantSchema = z.strictObject({
  /** `everyone`, a group's name, or anything a group's `members` may hold. */
  who: z.union([z.string(), z.array(z.string())]),
  tables: allOrSome,
  rows: z.record(z.string(), z.string()).optional(),
  hide: z.array(z.string()).optional(),
  reveal: allOrSome.optional(),
  modelSql: z.boolean().optional(),
});

export type Grant = z.infer<typeof grantSchema>;

/** What an agent with no `access` gives. */
export const defaultGrants: readonly Grant[] = [{ who: 'everyone', tables: '*' }];
