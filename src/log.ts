import { type DestinationStream, type Logger, pino } from 'pino';

export type Log = Logger;

/** JSON lines on standard error. Callers pass no secret and no result value. */
export function createLog(level: string, destination: DestinationStream = process.stderr): Log {
  return pino({ level, base: null, serializers: { err: describeError } }, destination);
}

/** SDK errors carry whole requests, credentials included, so only these fields are kept. */
function describeError(error: unknown): object {
  return error instanceof Error
    ? { type: error.name, message: error.message, stack: error.stack }
    : { type: typeof error };
}
