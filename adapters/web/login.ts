import { timingSafeEqual } from 'node:crypto';
import cookie from '@fastify/cookie';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { playgroundWords } from '../../cards/wording/playground.js';
import { digest, randomId } from '../../src/digest.js';
import { languageFor } from './request-language.js';

export interface Login {
  /** The link that signs a browser in, for a page's address. */
  link(address: string): string;
  /** Puts every route of this plugin scope behind the login. */
  protect(scope: FastifyInstance): Promise<void>;
}

const headers = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

/** Whoever holds the token is signed in. Several machines behind one address must be given the same one. */
export function createLogin(token: string = randomId()): Login {
  const session = digest('session', token);

  async function check(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply | undefined> {
    reply.headers(headers);
    // Browsers share a host's cookies among its ports, and two servers must not sign each other out.
    const name = `tabletalk_${request.port || 'session'}`;
    const reading = request.method === 'GET' || request.method === 'HEAD';
    const [path = '', search] = request.url.split('?');
    const query = new URLSearchParams(search);

    if (reading && same(query.get('token'), token)) {
      const secure = request.protocol === 'https' || request.headers['x-forwarded-proto'] === 'https';
      // With Strict, a link opened from another site would not carry the cookie through this redirect.
      reply.setCookie(name, session, { httpOnly: true, sameSite: 'lax', path: '/', secure });
      query.delete('token');
      return reply.redirect(path.replace(/^[/\\]+/, '/') + (query.size > 0 ? `?${query}` : ''), 303);
    }
    if (!same(request.cookies[name], session))
      return reply.code(401).type('text/plain; charset=utf-8').send(playgroundWords[languageFor(request)].signIn);
    return reading || isOwnPage(request) ? undefined : reply.code(403).send();
  }

  return {
    link: (address) => {
      const url = new URL(address);
      url.searchParams.set('token', token);
      return url.href;
    },
    protect: async (scope) => {
      await scope.register(cookie);
      scope.addHook('onRequest', check);
    },
  };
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
