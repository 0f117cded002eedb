import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import type { Config } from '../../../src/app/config/config.js';
import { didYouMean } from '../../../src/base/closest-match.js';
import { randomId } from '../../../src/base/digest.js';
import type { Log } from '../../../src/base/log.js';
import { internalProblem, Problem } from '../../../src/base/problem.js';
import type { CallRequest } from '../../../src/conversation/inbox/call.js';
import type { Reply } from '../../../src/conversation/reply.js';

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

/** Validates a request from the CLI, the API or MCP. Throws a `bad_request` problem if it is invalid. */
export function parseCallerRequest(
  request: unknown,
  config: Config,
  agents: readonly string[] = Object.keys(config.agents),
): Omit<CallRequest, 'via'> {
  const { text, agent, now, ...rest } = parseOrBadRequest(requestSchema, request);
  if (!text?.trim() && !rest.resume) throw new Problem('bad_request', 'text: There is nothing to answer.');
  return {
    ...rest,
    text: text ?? '',
    agent: requireAgentName(agents, agent),
    now: now === undefined ? undefined : parseTimestamp(now, config.timezone),
  };
}

export function requireAgentName(agents: readonly string[], requested: string = agents[0] ?? ''): string {
  if (agents.includes(requested)) return requested;
  throw new Problem('bad_request', `There is no agent "${requested}".${didYouMean(requested, agents)}`);
}

export function parseOrBadRequest<S extends z.ZodType>(schema: S, request: unknown): z.output<S> {
  const parsed = schema.safeParse(request);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'request'}: ${message}`);
  throw new Problem('bad_request', issues.slice(0, 5).join('; ').slice(0, 1000));
}

/**
 * Builds the reply for a request that failed before it became a turn. The message of an unexpected error is only
 * logged.
 */
export function replyFromError(error: unknown, { getConfig, log }: { getConfig: () => Config; log: Log }): Reply {
  const traceId = randomId();
  if (!(error instanceof Problem)) log.error({ err: error, traceId }, 'A request failed');
  const { code, message } = error instanceof Problem ? error : internalProblem();
  const language = getConfig().locale;
  return { id: '', traceId, language, content: { kind: 'failure', code, message }, actions: [] };
}

/** A time without an offset is read in the configured time zone. */
function parseTimestamp(iso: string, timezone: string): number {
  try {
    const hasOffset = /[T ].*(Z|[+-]\d\d(:?\d\d)?)$/i.test(iso);
    return (hasOffset ? Temporal.Instant.from(iso) : Temporal.PlainDateTime.from(iso).toZonedDateTime(timezone))
      .epochMilliseconds;
  } catch {
    throw new Problem('bad_request', `now: "${iso}" is not an ISO date or time, such as 2026-12-15T10:00:00+08:00.`);
  }
}
