import type { FastifyPluginAsync } from 'fastify';
import type { Runtime } from '../../../src/runtime.js';
import type { Hosts } from '../../hosts.js';
import type { Login } from '../login.js';

export function consoleRoutes(_runtime: Runtime, _hosts: Hosts, _login: Login): FastifyPluginAsync {
  return async () => {};
}
