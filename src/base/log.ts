import { type DestinationStream, type Logger, pino } from 'pino';
import { currentTraceId } from './telemetry/traced.js';

export type Log = Logger;

/**
 * Writes JSON lines to standard error. Lines logged during a turn include its trace id. Never pass a secret or a value
 * from a result.
 */
export function createLog(level: string, destination: DestinationStream = process.stderr): Log {
  const mixin = (): object => ({ traceId: currentTraceId() });
  return pino({ level, base: null, mixin, serializers: { err: describeError } }, destination);
}

/** SDK errors carry whole requests, credentials included, so only these fields are kept. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, message, stack = '' } = error;
  const frames = stack.slice(stack.indexOf(message) + message.length).trim();
  return { type: name, message: message.replace(/(:\/\/)[^\s/]*@/g, '$1…@').slice(0, 1000), stack: frames };
}
