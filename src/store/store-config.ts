import { z } from 'zod';
import { durationSchema } from '../base/config-file/duration.js';
import { schemaMessage } from '../base/config-file/schema-issue.js';

export const storeUrlSchema = z
  .string()
  .regex(/^(sqlite:.|mysql:\/\/)/, schemaMessage('store_url_invalid'))
  .default('sqlite:.tabletalk/state.db');

export const retentionSchema = z
  .strictObject({
    results: durationSchema.prefault('24h'),
    threads: durationSchema.prefault('30d'),
    audit: durationSchema.prefault('180d'),
  })
  .prefault({});

export type RetentionConfig = z.infer<typeof retentionSchema>;
