import { z } from 'zod';
import { durationSchema } from '../base/config-file/duration.js';
import { positiveInt } from '../base/config-file/fields.js';
import { schemaMessage } from '../base/config-file/schema-issue.js';
import { timezoneSchema } from '../text/periods/calendar-config.js';

export const datasourceSchema = z.strictObject({
  url: z
    .string()
    .regex(/^((mysql|postgres(ql)?):\/\/|(sqlite|duckdb|file):.)/, schemaMessage('datasource_url_invalid')),
  timeout: durationSchema.prefault('10s'),
  maxRows: positiveInt.default(2000),
  timezone: timezoneSchema.optional(),
  concurrency: positiveInt.default(4),
  cache: durationSchema.prefault('60s'),
});

export type DatasourceConfig = z.infer<typeof datasourceSchema>;
