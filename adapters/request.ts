import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import type { Config } from '../src/config/config.js';
import type { Call } from '../src/conversation/call.js';
import type { Desk } from '../src/conversation/desk.js';
import type { Reply } from '../src/conversation/reply.js';
import { randomId } from '../src/digest.js';
import { didYouMean } from '../src/nearest.js';
import { ourFault, Problem } from '../src/problem.js';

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
export function readRequest(
  request: unknown,
  config: Config,
  agents: readonly string[] = Object.keys(config.agents),
): Omit<Call, 'via'> {
  const { text, agent, now, ...rest } = checked(requestSchema, request);
  if (!text?.trim() && !rest.resume) throw new Problem('bad_request', 'text: There is nothing to answer.');
  return {
    ...rest,
    text: text ?? '',
    agent: agentAmong(agents, agent),
    now: now === undefined ? undefined : momentOf(now, config.timezone),
  };
}

export function agentAmong(agents: readonly string[], wanted: string = agents[0] ?? ''): string {
  if (agents.includes(wanted)) return wanted;
  throw new Problem('bad_request', `There is no agent "${wanted}".${didYouMean(wanted, agents)}`);
}

export function checked<S extends z.ZodType>(schema: S, request: unknown): z.output<S> {
  const parsed = schema.safeParse(request);
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'request'}: ${message}`);
  throw new Problem('bad_request', mistakes.slice(0, 5).join('; ').slice(0, 1000));
}

/** Stands in for the reply to a request that failed before it became a turn. A bug's own message stays in the log. */
export function failedReply(error: unknown, { workspace, log }: Pick<Desk, 'workspace' | 'log'>): Reply {
  const traceId = randomId();
  if (!(error instanceof Problem)) log.error({ err: error, traceId }, 'A request failed');
  const { code, message } = error instanceof Problem ? error : ourFault();
  const language = workspace.config().locale;
  return { id: '', traceId, language, content: { kind: 'failure', code, message }, actions: [] };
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
