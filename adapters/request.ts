import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import type { Config } from '../src/config/config.js';
import type { Call } from '../src/conversation/call.js';
import { didYouMean } from '../src/nearest.js';
import { Problem } from '../src/problem.js';

const requestSchema = z.object({
  text: z.string().optional(),
  agent: z.string().optional(),
  as: z
    .string()
    .regex(/^[^@\s]+@[^@\s]+$/, 'Give an email address.')
    .max(320)
    .optional(),
  thread: z.union([z.string(), z.number()]).transform(String).optional(),
  now: z.string().optional(),
  resume: z.string().optional(),
});

/** A caller's request, checked. Whatever is wrong with it is a `bad_request`. */
export function readRequest(request: unknown, config: Config): Omit<Call, 'via'> {
  const parsed = requestSchema.safeParse(request);
  if (!parsed.success)
    throw new Problem(
      'bad_request',
      parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'request'}: ${message}`).join('; '),
    );
  const agents = Object.keys(config.agents);
  const { text, agent = agents[0] ?? '', now, ...rest } = parsed.data;
  if (!text?.trim() && !rest.resume) throw new Problem('bad_request', 'text: There is nothing to answer.');
  if (!agents.includes(agent))
    throw new Problem('bad_request', `There is no agent "${agent}".${didYouMean(agent, agents)}`);
  return { ...rest, text: text ?? '', agent, now: now === undefined ? undefined : momentOf(now, config.timezone) };
}

/** With no offset, it is on the configured zone's clock. */
function momentOf(iso: string, timezone: string): number {
  try {
    const zoned = /[T ].*(Z|[+-]\d\d(:?\d\d)?)$/i.test(iso);
    return (zoned ? Temporal.Instant.from(iso) : Temporal.PlainDateTime.from(iso).toZonedDateTime(timezone))
      .epochMilliseconds;
  } catch {
    throw new Problem('bad_request', `now: "${iso}" is not an ISO date or time, such as 2026-12-15T10:00:00+08:00.`);
  }
}
