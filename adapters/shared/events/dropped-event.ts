import type { z } from 'zod';
import type { Log } from '../../../src/base/log.js';
import { countDroppedEvent } from '../../../src/base/telemetry/prometheus.js';

/** Most messages in a busy group are not for the bot, so those reasons are logged only at debug level. */
const logLevelByReason = {
  malformed: 'warn',
  unknown_type: 'info',
  unsupported_content: 'info',
  from_bot: 'debug',
  not_addressed: 'debug',
  not_a_new_message: 'debug',
  nothing_to_do: 'debug',
} as const;

/** An event that is acknowledged and not stored. It holds none of the event's content. */
export interface DroppedEvent {
  readonly kind: 'dropped';
  readonly reason: keyof typeof logLevelByReason;
  /** The platform's name for the type of the event or the message. */
  readonly type?: string;
  /** The paths of the fields that were missing or wrong. */
  readonly fields?: readonly string[];
}

export function droppedEvent(reason: DroppedEvent['reason'], type?: string): DroppedEvent {
  return { kind: 'dropped', reason, type: type?.slice(0, 80) };
}

/** Converts an event that has the fields of `schema`, and drops one that does not. */
export function parseEventOrDrop<S extends z.ZodType, Converted>(
  schema: S,
  event: unknown,
  type: string | undefined,
  convert: (fields: z.output<S>) => Converted,
): Converted | DroppedEvent {
  const parsed = schema.safeParse(event);
  if (parsed.success) return convert(parsed.data);
  return {
    ...droppedEvent('malformed', type),
    fields: parsed.error.issues.slice(0, 5).map(({ path }) => path.join('.')),
  };
}

export function reportDroppedEvent({ reason, type, fields }: DroppedEvent, bot: string, log: Log): void {
  countDroppedEvent(bot, reason);
  log[logLevelByReason[reason]]({ reason, type, fields }, 'An event was dropped');
}
