import { z } from 'zod';

const hostAndPort = /^(\[[\da-f:]+\]|[\w.-]+)(:\d{1,5})?$/i;
const allowedParameters: Readonly<Record<string, readonly string[]>> = {
  cluster: ['addr'],
  sentinel: ['addr', 'master', 'sentinelUsername', 'sentinelPassword'],
};

export const redisUrlSchema = z.string().superRefine((text, context) => {
  const message = validateRedisUrl(URL.parse(text));
  if (message) context.addIssue({ code: 'custom', message });
});

function validateRedisUrl(url: URL | null): string | undefined {
  const [scheme, kind] = /^rediss?(?:\+(cluster|sentinel))?:$/.exec(url?.protocol ?? '') ?? [];
  if (!url || !scheme || (kind && !url.host))
    return 'Write redis://host, redis+cluster://host?addr=host2 or redis+sentinel://host?master=name&addr=host2.';
  const allowed = allowedParameters[kind ?? ''];
  if (!allowed) return undefined;
  const { searchParams, pathname } = url;
  if ([...searchParams.keys()].some((name) => !allowed.includes(name)))
    return `After the ?, use only ${allowed.join(', ')}.`;
  if (!searchParams.getAll('addr').every((each) => hostAndPort.test(each) && URL.canParse(`redis://${each}`)))
    return 'Give each addr one host:port.';
  if (kind === 'cluster') return /^\/?0?$/.test(pathname) ? undefined : 'A cluster has only database 0.';
  if (!searchParams.get('master')) return 'Add ?master= and the name that the Sentinels know the master by.';
  return /^\/?\d*$/.test(pathname) ? undefined : 'The path is the number of a database.';
}
