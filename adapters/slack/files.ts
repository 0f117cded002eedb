import { setTimeout as sleep } from 'node:timers/promises';
import { fetch, type RequestInit, type Response } from 'undici';
import type { SharedFile } from '../../src/conversation/chat-event.js';
import { type SendOptions, type Sent, Undeliverable } from '../../src/conversation/place.js';
import { Problem } from '../../src/problem.js';
import { checkFileSize, readAtMost } from '../file-size.js';
import { PlatformError } from '../platform-error.js';
import type { OutgoingFile } from '../surface.js';
import type { SlackApi } from './api.js';
import { rethrow } from './errors.js';
import { requireHeld } from './once-per-key.js';
import type { Target } from './target.js';

/** About six seconds in all. */
const processingPausesMs = [100, 150, 250, 400, 600, 900, 1_400, 2_200];

/** The three steps of `files.uploadV2`, each under its own limit and timeout. Without a target the file stays private. */
export async function upload(
  api: SlackApi,
  { name, bytes }: OutgoingFile,
  target?: Target & Pick<SendOptions, 'held'>,
): Promise<string> {
  const { client, call } = api;
  if (bytes.length === 0) throw new Undeliverable('Slack takes no empty file');
  const { upload_url, file_id: id } = await call('files.getUploadURLExternal', () =>
    client.files.getUploadURLExternal({ filename: name, length: bytes.length }),
  );
  if (!upload_url || !id) throw new PlatformError('failed', 'no_address', 'Slack gave no address to upload to');
  const headers = { 'content-type': 'application/octet-stream' };
  const reply = await transfer(api, upload_url, { method: 'POST', headers, body: new Uint8Array(bytes) });
  await reply.arrayBuffer().catch(rethrow);
  const shared = target && { channel_id: target.channel, thread_ts: target.thread_ts };
  await call('files.completeUploadExternal', () => {
    requireHeld(target?.held);
    return client.apiCall('files.completeUploadExternal', { files: [{ id, title: name }], ...shared });
  });
  return id;
}

/** A block cannot show an image until Slack has worked out its type. Gives up quietly: the next post will tell. */
export async function awaitProcessing({ client, call }: SlackApi, id: string): Promise<void> {
  for (const pauseMs of processingPausesMs) {
    await sleep(pauseMs);
    const info = await call('files.info', () => client.files.info({ file: id })).catch(() => undefined);
    if (!info || info.file?.mimetype) return;
  }
}

/** The files that someone other than the bot sent in a thread's first message. Rejects unless that is known. */
export async function filesIn(
  { client, call, self }: SlackApi,
  { chatId, messageId: ts }: Sent,
): Promise<SharedFile[]> {
  const { messages } = await call('conversations.replies', () =>
    client.conversations.replies({ channel: chatId, ts, limit: 1 }),
  );
  const message = messages?.find((each) => each.ts === ts);
  if (!message) throw new Error('Slack did not give the message');
  if (message.user === (await self()).userId) return [];
  return Promise.all(
    (message.files ?? []).map(async ({ id = '', ...listed }) => {
      // A file from another organisation is listed by its id alone. So is a deleted one, for which this rejects.
      const file = listed.name ? listed : (await call('files.info', () => client.files.info({ file: id }))).file;
      return { id, name: file?.name ?? id, bytes: file?.size };
    }),
  );
}

export async function download(api: SlackApi, shared: SharedFile, maxBytes: number): Promise<Buffer> {
  const { client, call } = api;
  checkFileSize(shared.bytes, maxBytes);
  const { file } = await call('files.info', () => client.files.info({ file: shared.id }));
  checkFileSize(file?.size, maxBytes);
  const url = file?.url_private_download ?? file?.url_private;
  // A linked file's address is another company's, which must never be sent the token.
  if (!url || file?.is_external || !isSlacks(new URL(url), new URL(client.slackApiUrl))) {
    throw new Problem('bad_request', 'The file is not stored in Slack; upload it instead of linking to it.');
  }
  const reply = await transfer(api, url, { headers: { authorization: `Bearer ${client.token}` } });
  if (reply.redirected && reply.headers.get('content-type')?.startsWith('text/html')) {
    await reply.body?.cancel();
    throw new Error('Slack answered with its sign-in page instead of the file');
  }
  return readAtMost(reply.body as unknown as AsyncIterable<Uint8Array>, maxBytes);
}

async function transfer({ settings, dispatcher }: SlackApi, url: string, request: RequestInit): Promise<Response> {
  const signal = AbortSignal.timeout(6 * (settings.timeout ?? 0));
  const reply = await fetch(url, { ...request, signal, dispatcher }).catch(rethrow);
  if (reply.ok) return reply;
  await reply.body?.cancel();
  throw new PlatformError('failed', `http_${reply.status}`, `Slack answered HTTP ${reply.status} to a file transfer`);
}

function isSlacks(url: URL, api: URL): boolean {
  return url.origin === api.origin || (url.protocol === 'https:' && /\.slack(-gov)?\.com$/.test(url.hostname));
}
