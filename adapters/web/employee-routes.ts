import type { FastifyPluginAsync } from 'fastify';
import { ignoreRequestBodies } from './browser-scope.js';
import { registerEmployeeSignInRoutes } from './employee-login.js';
import { type FullAnswerRouteServices, registerFullAnswerRoutes } from './full-answer/routes.js';
import { showErrorsAsNotices } from './notice-page.js';
import type { OperatorLogin } from './operator-login.js';

/** The pages that a bot's cards link to: signing in, and an answer in full. */
export function employeeRoutes(services: FullAnswerRouteServices, login: OperatorLogin): FastifyPluginAsync {
  return async (scope) => {
    showErrorsAsNotices(scope, services.log);
    ignoreRequestBodies(scope);
    await login.prepare(scope);
    registerEmployeeSignInRoutes(scope, services);
    registerFullAnswerRoutes(scope, services, login);
  };
}
