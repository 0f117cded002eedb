import { timingSafeEqual } from 'node:crypto';
import cookie, { type CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { playgroundWords } from '../../cards/wording/playground.js';
import { sessionLifeMs } from '../../src/admin/sign-in.js';
import { digest, randomId } from '../../src/digest.js';
import { languageFor } from './request-language.js';

/** The login of whoever runs the server. */
export interface Login {
  /** The link that signs a browser in, for a page's address. */
  link(address: string): string;
  /** Puts every route of this plugin scope behind the login. */
  protect(scope: FastifyInstance): Promise<void>;
  /** For a scope that decides for itself whom to let in: reads cookies, takes the link and refuses other sites' changes. */
  prepare(scope: FastifyInstance): Promise<void>;
  admits(request: FastifyRequest): boolean;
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
export function createLogin(token: string = randomId(), now: () => number = Date.now): Login {
  const signedOut = new LRUCache<string, true>({ max: 10_000 });
  const signed = (session: string): string => `${session}.${digest('session', token, session)}`;

  function admits(request: FastifyRequest): boolean {
    const given = request.cookies[cookieName(request)] ?? '';
    const [session = ''] = given.split('.');
    return same(given, signed(session)) && Number.parseInt(session, 10) > now() && !signedOut.has(given);
  }

  async function prepare(scope: FastifyInstance): Promise<void> {
    await scope.register(cookie);
    scope.addHook('onRequest', async (request, reply) => {
      reply.headers(headers);
      if (request.method !== 'GET' && request.method !== 'HEAD')
        return isOwnPage(request) ? undefined : reply.code(403).send();
      const [path = '', search] = request.url.split('?');
      const query = new URLSearchParams(search);
      if (!same(query.get('token'), token)) return undefined;
      reply.setCookie(cookieName(request), signed(`${now() + sessionLifeMs}-${randomId()}`), cookieOptions(request));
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
        admits(request)
          ? undefined
          : reply.code(401).type('text/plain; charset=utf-8').send(playgroundWords[languageFor(request)].signIn),
      );
    },
    prepare,
    admits,
    signOut(request, reply) {
      if (admits(request)) signedOut.set(request.cookies[cookieName(request)] ?? '', true);
      reply.clearCookie(cookieName(request), cookieOptions(request));
    },
  };
}

/** Browsers share a host's cookies among its ports, and two servers must not sign each other out. */
export function cookieName(request: FastifyRequest, purpose: string = 'tabletalk'): string {
  return `${purpose}_${request.port || 'session'}`;
}

export function cookieOptions(request: FastifyRequest): CookieSerializeOptions {
  const secure = request.protocol === 'https' || request.headers['x-forwarded-proto'] === 'https';
  // With Strict, a link opened from another site would not carry the cookie through its redirect.
  return { httpOnly: true, sameSite: 'lax', path: '/', secure };
}

/** SameSite alone would let in a page on another port of this host, or on a sibling domain. */
function isOwnPage({ headers, host }: FastifyRequest): boolean {
  // Browsers send this header only to HTTPS and loopback addresses.
  const site = headers['sec-fetch-site'];
  return site ? site === 'same-origin' : URL.parse(headers.origin ?? '')?.host === host;
}

function same(given: string | null | undefined, secret: string): boolean {
  return timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(secret)));
}
