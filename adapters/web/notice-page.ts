import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { ZodError } from 'zod';
import { playgroundWords } from '../../cards/wording/web/playground.js';
import type { Log } from '../../src/base/log.js';
import { sendHtmlPage } from './browser-scope.js';
import { type HtmlContent, html, htmlToString } from './console/html.js';
import { requestLanguage } from './request-language.js';

/** A page with one message or one button, for someone who may not be signed in. */
export function sendNoticePage(request: FastifyRequest, reply: FastifyReply, body: HtmlContent): FastifyReply {
  const page = html`<!doctype html>
<html lang="${requestLanguage(request)}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tabletalk</title>
<link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/page.css">
</head>
<body class="notice"><main><h1><img src="/assets/icon.svg" alt="">Tabletalk</h1>${body}</main></body>
</html>`;
  return sendHtmlPage(reply, htmlToString(page));
}

export function showErrorsAsNotices(scope: FastifyInstance, log: Log): void {
  scope.setErrorHandler((error: Error & { statusCode?: number }, request, reply) => {
    const status = error instanceof ZodError ? 400 : (error.statusCode ?? 500);
    if (status >= 500) log.error({ err: error }, 'A web request failed');
    return sendNoticePage(
      request,
      reply.code(status),
      html`<p>${playgroundWords[requestLanguage(request)].failed}</p>`,
    );
  });
}
