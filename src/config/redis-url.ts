import { z } from 'zod';

const hostAndPort = /^(\[[\da-f:]+\]|[\w.-]+)(:\d{1,5})?$/i;
const parameters: Readonly<Record<string, readonly string[]>> = {
  cluster: ['addr'],
  sentinel: ['addr', 'master', 'sentinelUsername', 'sentinelPassword'],
};

export const redisUrl = z.string().superRefine((text, context) => {
  const message = mistakeIn(URL.parse(text));
  if (message) context.addIssue({ code: 'custom', message });
});

function mistakeIn(url: URL | null): string | undefined {
  const [scheme, kind] = /^rediss?(?:\+(cluster|sentinel))?:$/.exec(url?.protocol ?? '') ?? [];
  if (!url || !scheme || (kind && !url.host))
    return 'Write redis://host, redis+cluster://host?addr=host2 or redis+sentinel://host?master=name&addr=host2.';
  const known = parameters[kind ?? ''];
  if (!known) return undefined;
  const { searchParams, pathname } = url;
  if ([...searchParams.keys()].some((name) => !known.includes(name)))
    return `After the ?, use only ${known.join(', ')}.`;
  if (!searchParams.getAll('addr').every((each) => hostAndPort.test(each) && URL.canParse(`redis://${each}`)))
    return 'Give each addr one host:port.';
  if (kind === 'cluster') return /^\/?0?$/.test(pathname) ? undefined : 'A cluster has only database 0.';
  if (!searchParams.get('master')) return 'Add ?master= and the name that the Sentinels know the master by.';
  return /^\/?\d*$/.test(pathname) ? undefined : 'The path is the number of a database.';
}
