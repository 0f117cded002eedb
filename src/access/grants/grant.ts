import { z } from 'zod';

const wildcardOrNames = z.union([z.literal('*'), z.array(z.string())]);

export const grantSchema = z.strictObject({
  /** `everyone`, a group's name, or anything a group's `members` may hold. */
  who: z.union([z.string(), z.array(z.string())]),
  tables: wildcardOrNames,
  rows: z.record(z.string(), z.string()).optional(),
  hide: z.array(z.string()).optional(),
  reveal: wildcardOrNames.optional(),
  modelSql: z.boolean().optional(),
});

export type Grant = z.infer<typeof grantSchema>;

/** Used when an agent's config has no `access` key. */
export const defaultGrants: readonly Grant[] = [{ who: 'everyone', tables: '*' }];
