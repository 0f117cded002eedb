import cookie, { type CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

/** A page may load only what this server serves, and run no inline script but those named by their hashes. */
export function contentSecurityPolicy(...scriptHashes: readonly string[]): string {
  const scripts = ["'self'", ...scriptHashes].join(' ');
  return `default-src 'none'; script-src ${scripts}; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'`;
}

const headers = {
  'content-security-policy': contentSecurityPolicy(),
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

/** For every scope that a browser visits: parses cookies, sets the security headers and rejects cross-origin writes. */
export async function prepareBrowserScope(scope: FastifyInstance): Promise<void> {
  await scope.register(cookie);
  scope.addHook('onRequest', async (request, reply) => {
    reply.headers(headers);
    return isReadRequest(request) || isSameOriginRequest(request) ? undefined : reply.code(403).send();
  });
}

export function isReadRequest({ method }: FastifyRequest): boolean {
  return method === 'GET' || method === 'HEAD';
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

export function sendHtmlPage(reply: FastifyReply, page: string): FastifyReply {
  return reply.type('text/html; charset=utf-8').send(page);
}

/** The code in the address of a one-time sign-in link. */
export function signInCode({ query }: FastifyRequest): string {
  return String((query as { code?: unknown }).code);
}

/** For the sign-in and sign-out forms, which have no fields. */
export function ignoreRequestBodies(scope: FastifyInstance): void {
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', async () => undefined);
}
