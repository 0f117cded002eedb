import { z } from 'zod';
import { whoSchema } from './who.js';

const wildcardOrNames = z.union([z.literal('*'), z.array(z.string())]);

export const grantSchema = z.strictObject({
  who: whoSchema,
  tables: wildcardOrNames,
  rows: z.record(z.string(), z.string()).optional(),
  /** Tables and views that a grant with `rows` gives whole. */
  allRows: z.array(z.string()).optional(),
  hide: z.array(z.string()).optional(),
  reveal: wildcardOrNames.optional(),
  modelSql: z.boolean().optional(),
});

export type Grant = z.infer<typeof grantSchema>;

/** Used when an agent's config has no `access` key. */
export const defaultGrants: readonly Grant[] = [{ who: 'everyone', tables: '*' }];
