import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { signInPurposes } from '../../src/app/admin/sign-in.js';
import { digest, randomId, timingSafeEquals } from '../../src/base/digest.js';
import type { KeyValueStore } from '../../src/store/key-value.js';
import { cookieNameForPort, isReadRequest, prepareBrowserScope, sessionCookieOptions } from './browser-scope.js';

/** The login of the operator, the person who runs the server. */
export interface OperatorLogin {
  /** Adds the sign-in token to a page's URL. */
  link(address: string): string;
  /** Lets the other processes accept this one's link, for `operatorLinkTtlMs`. */
  shareLink(): Promise<void>;
  /** Prepares a scope for browsers, and handles the sign-in link in it. The scope does its own authorization. */
  prepare(scope: FastifyInstance): Promise<void>;
  isSignedIn(request: FastifyRequest): Promise<boolean>;
  signOut(request: FastifyRequest, reply: FastifyReply): Promise<void>;
}

/** A link that stays in an old log stops working this long after its process has ended. */
export const operatorLinkTtlMs = 60_000;

/** Whoever holds the token can sign in. The store has only digests of it and of the sessions. */
export function createOperatorLogin(entries: KeyValueStore): OperatorLogin {
  const token = randomId();
  const linkKey = (given: string): string => `operator-link:${digest(given)}`;
  const sessionKey = (session: string): string => `operator-session:${digest(session)}`;
  const sessionOf = (request: FastifyRequest): string => request.cookies[cookieNameForPort(request)] ?? '';
  const isStored = async (key: string): Promise<boolean> => (await entries.get(key)) === true;
  const isSignedIn = (request: FastifyRequest): Promise<boolean> => isStored(sessionKey(sessionOf(request)));

  return {
    link: (address) => {
      const url = new URL(address);
      url.searchParams.set('token', token);
      return url.href;
    },
    shareLink: () => entries.set(linkKey(token), true, operatorLinkTtlMs),
    async prepare(scope) {
      await prepareBrowserScope(scope);
      scope.addHook('onRequest', async (request, reply) => {
        const [path = '', search] = request.url.split('?');
        const query = new URLSearchParams(search);
        const given = query.get('token');
        if (!given || !isReadRequest(request)) return undefined;
        if (!timingSafeEquals(given, token) && !(await isStored(linkKey(given)))) return undefined;
        const session = randomId();
        await entries.set(sessionKey(session), true, signInPurposes.console.sessionTtlMs);
        reply.setCookie(cookieNameForPort(request), session, sessionCookieOptions(request));
        query.delete('token');
        return reply.redirect(path.replace(/^[/\\]+/, '/') + (query.size > 0 ? `?${query}` : ''), 303);
      });
    },
    isSignedIn,
    async signOut(request, reply) {
      if (await isSignedIn(request)) await entries.set(sessionKey(sessionOf(request)), false, 0);
      reply.clearCookie(cookieNameForPort(request), sessionCookieOptions(request));
    },
  };
}
