import { z } from 'zod';
import { schemaMessage } from '../base/config-file/schema-issue.js';
import { problemDetail } from '../base/problem.js';
import type { ProblemDetail } from '../base/problems/definition.js';

const hostAndPort = /^(\[[\da-f:]+\]|[\w.-]+)(:\d{1,5})?$/i;
const allowedParameters: Readonly<Record<string, readonly string[]>> = {
  cluster: ['addr'],
  sentinel: ['addr', 'master', 'sentinelUsername', 'sentinelPassword'],
};

export const redisUrlSchema = z.string().superRefine((text, context) => {
  const mistake = validateRedisUrl(URL.parse(text));
  if (mistake) context.addIssue({ code: 'custom', message: schemaMessage(mistake) });
});

function validateRedisUrl(url: URL | null): ProblemDetail | undefined {
  const [scheme, kind] = /^rediss?(?:\+(cluster|sentinel))?:$/.exec(url?.protocol ?? '') ?? [];
  if (!url || !scheme || (kind && !url.host)) return problemDetail('redis_url_invalid');
  const allowed = allowedParameters[kind ?? ''];
  if (!allowed) return undefined;
  const { searchParams, pathname } = url;
  if ([...searchParams.keys()].some((name) => !allowed.includes(name)))
    return problemDetail('redis_parameter_unknown', { allowed: allowed.join(', ') });
  if (!searchParams.getAll('addr').every((each) => hostAndPort.test(each) && URL.canParse(`redis://${each}`)))
    return problemDetail('redis_address_invalid');
  if (kind === 'cluster') return /^\/?0?$/.test(pathname) ? undefined : problemDetail('redis_cluster_database');
  if (!searchParams.get('master')) return problemDetail('redis_master_missing');
  return /^\/?\d*$/.test(pathname) ? undefined : problemDetail('redis_database_invalid');
}
