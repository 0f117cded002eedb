import type { FastifyPluginAsync } from 'fastify';
import type { Runtime } from '../../../src/runtime.js';

export function apiRoutes(_runtime: Runtime): FastifyPluginAsync {
  return async () => {};
}
