import { z } from 'zod';
import { durationSchema } from '../base/config-file/duration.js';
import { positiveInt } from '../base/config-file/fields.js';
import { schemaMessage } from '../base/config-file/schema-issue.js';
import { timezoneSchema } from '../text/periods/calendar-config.js';
import { fileUrlPattern } from './file-url.js';

/** Their queries take seconds even when all is well. */
const warehouseSchemes = ['clickhouse', 'trino', 'hive'];

const urlPattern = new RegExp(
  `^(feishu|mysql|postgres(ql)?|${warehouseSchemes.join('|')})://|${fileUrlPattern.source}`,
);

export const datasourceSchema = z.strictObject({
  url: z.string().regex(urlPattern, schemaMessage('datasource_url_invalid')),
  timeout: durationSchema.optional(),
  backgroundTimeout: durationSchema.optional(),
  maxRows: positiveInt.default(2000),
  timezone: timezoneSchema.optional(),
  concurrency: positiveInt.default(4),
  cache: durationSchema.prefault('60s'),
});

export type DatasourceConfig = z.infer<typeof datasourceSchema>;

export function queryTimeoutMs({ url, timeout }: DatasourceConfig): number {
  return timeout ?? (warehouseSchemes.some((scheme) => url.startsWith(`${scheme}:`)) ? 60_000 : 10_000);
}

export function backgroundTimeoutMs(config: DatasourceConfig): number {
  return config.backgroundTimeout ?? Math.max(10 * 60_000, 2 * queryTimeoutMs(config));
}
