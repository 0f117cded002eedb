import cookie, { type CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { playgroundWords } from '../../cards/wording/web/playground.js';
import { sessionTtlMs } from '../../src/app/admin/sign-in.js';
import { digest, randomId, timingSafeEquals } from '../../src/base/digest.js';
import { requestLanguage } from './request-language.js';

/** The login of the operator, the person who runs the server. */
export interface OperatorLogin {
  /** Adds the sign-in token to a page's URL. */
  link(address: string): string;
  /** Puts every route of this plugin scope behind the login. */
  protect(scope: FastifyInstance): Promise<void>;
  /**
   * For a scope that does its own authorization. Parses cookies, handles the sign-in link, and rejects cross-origin
   * writes.
   */
  prepare(scope: FastifyInstance): Promise<void>;
  isSignedIn(request: FastifyRequest): boolean;
  signOut(request: FastifyRequest, reply: FastifyReply): void;
}

const headers = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

/** Whoever holds the token can sign in. Several machines behind one address must be given the same one. */
export function createOperatorLogin(token: string = randomId(), now: () => number = Date.now): OperatorLogin {
  const signedOut = new LRUCache<string, true>({ max: 10_000 });
  const signSession = (session: string): string => `${session}.${digest('session', token, session)}`;

  function isSignedIn(request: FastifyRequest): boolean {
    const given = request.cookies[cookieNameForPort(request)] ?? '';
    const [session = ''] = given.split('.');
    return (
      timingSafeEquals(given, signSession(session)) && Number.parseInt(session, 10) > now() && !signedOut.has(given)
    );
  }

  async function prepare(scope: FastifyInstance): Promise<void> {
    await scope.register(cookie);
    scope.addHook('onRequest', async (request, reply) => {
      reply.headers(headers);
      if (request.method !== 'GET' && request.method !== 'HEAD')
        return isSameOriginRequest(request) ? undefined : reply.code(403).send();
      const [path = '', search] = request.url.split('?');
      const query = new URLSearchParams(search);
      if (!timingSafeEquals(query.get('token'), token)) return undefined;
      reply.setCookie(
        cookieNameForPort(request),
        signSession(`${now() + sessionTtlMs}-${randomId()}`),
        sessionCookieOptions(request),
      );
      query.delete('token');
      return reply.redirect(path.replace(/^[/\\]+/, '/') + (query.size > 0 ? `?${query}` : ''), 303);
    });
  }

  return {
    link: (address) => {
      const url = new URL(address);
      url.searchParams.set('token', token);
      return url.href;
    },
    async protect(scope) {
      await prepare(scope);
      scope.addHook('onRequest', async (request, reply) =>
        isSignedIn(request)
          ? undefined
          : reply.code(401).type('text/plain; charset=utf-8').send(playgroundWords[requestLanguage(request)].signIn),
      );
    },
    prepare,
    isSignedIn,
    signOut(request, reply) {
      if (isSignedIn(request)) signedOut.set(request.cookies[cookieNameForPort(request)] ?? '', true);
      reply.clearCookie(cookieNameForPort(request), sessionCookieOptions(request));
    },
  };
}

/** Browsers share a host's cookies among its ports, and two servers must not sign each other out. */
export function cookieNameForPort(request: FastifyRequest, purpose: string = 'tabletalk'): string {
  return `${purpose}_${request.port || 'session'}`;
}

export function sessionCookieOptions(request: FastifyRequest): CookieSerializeOptions {
  const secure = request.protocol === 'https' || request.headers['x-forwarded-proto'] === 'https';
  // With Strict, a link opened from another site would not carry the cookie through its redirect.
  return { httpOnly: true, sameSite: 'lax', path: '/', secure };
}

/** SameSite alone would let in a page on another port of this host, or on a sibling domain. */
function isSameOriginRequest({ headers, host }: FastifyRequest): boolean {
  // Browsers send this header only to HTTPS and loopback addresses.
  const site = headers['sec-fetch-site'];
  return site ? site === 'same-origin' : URL.parse(headers.origin ?? '')?.host === host;
}
