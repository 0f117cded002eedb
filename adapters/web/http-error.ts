import { STATUS_CODES } from 'node:http';

/** Thrown in a route, it ends the request with this status and no body. */
export function httpError(statusCode: number): Error {
  return Object.assign(new Error(STATUS_CODES[statusCode]), { statusCode });
}
