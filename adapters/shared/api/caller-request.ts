import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import type { Config } from '../../../src/app/config/config.js';
import { findClosestMatch } from '../../../src/base/closest-match.js';
import { randomId } from '../../../src/base/digest.js';
import type { Log } from '../../../src/base/log.js';
import { internalProblem, Problem, toFailure } from '../../../src/base/problem.js';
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
  if (!text?.trim() && !rest.resume) throw new Problem('question_empty');
  return {
    ...rest,
    text: text ?? '',
    agent: requireAgentName(agents, agent),
    now: now === undefined ? undefined : parseTimestamp(now, config.timezone),
  };
}

export function requireAgentName(agents: readonly string[], requested: string = agents[0] ?? ''): string {
  if (agents.includes(requested)) return requested;
  throw new Problem('agent_unknown', { name: requested, suggestion: findClosestMatch(requested, agents) });
}

export function parseOrBadRequest<S extends z.ZodType>(schema: S, request: unknown): z.output<S> {
  const parsed = schema.safeParse(request);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'request'}: ${message}`);
  throw new Problem('request_invalid', { issues: issues.slice(0, 5).join('; ').slice(0, 1000) });
}

/**
 * Builds the reply for a request that failed before it became a turn. The message of an unexpected error is only
 * logged.
 */
export function replyFromError(error: unknown, { getConfig, log }: { getConfig: () => Config; log: Log }): Reply {
  const traceId = randomId();
  if (!(error instanceof Problem)) log.error({ err: error, traceId }, 'A request failed');
  const failure = toFailure(error instanceof Problem ? error : internalProblem());
  const language = getConfig().locale;
  return { id: '', traceId, language, content: { kind: 'failure', ...failure }, actions: [] };
}

/** A time without an offset is read in the configured time zone. */
function parseTimestamp(iso: string, timezone: string): number {
  try {
    const hasOffset = /[T ].*(Z|[+-]\d\d(:?\d\d)?)$/i.test(iso);
    return (hasOffset ? Temporal.Instant.from(iso) : Temporal.PlainDateTime.from(iso).toZonedDateTime(timezone))
      .epochMilliseconds;
  } catch {
    throw new Problem('request_time_invalid', { text: iso });
  }
}
