import { setTimeout as sleep } from 'node:timers/promises';
import { fetch, type RequestInit, type Response } from 'undici';
import { Problem } from '../../src/base/problem.js';
import type { SharedFile } from '../../src/conversation/chat-event.js';
import { type SendOptions, UndeliverableError } from '../../src/conversation/destination.js';
import type { MessageRef } from '../../src/store/payloads.js';
import type { OutgoingFile } from '../shared/chat-adapter.js';
import { checkFileSize, readAtMost } from '../shared/file-size.js';
import { PlatformError } from '../shared/platform-error.js';
import type { SlackApi } from './api.js';
import { rethrowSlackError } from './errors.js';
import { assertSendLeaseHeld } from './send-deduplicator.js';
import { toSharedFile } from './shared-file.js';
import type { SlackTarget } from './target.js';

/** About six seconds in all. */
const processingPollDelaysMs = [100, 150, 250, 400, 600, 900, 1_400, 2_200];

/** The three steps of `files.uploadV2`, each under its own limit and timeout. Without a target the file stays private. */
export async function uploadSlackFile(
  api: SlackApi,
  { name, bytes }: OutgoingFile,
  target?: SlackTarget & Pick<SendOptions, 'held'>,
): Promise<string> {
  const { client, call } = api;
  if (bytes.length === 0) throw new UndeliverableError('Slack takes no empty file');
  const { upload_url, file_id: id } = await call('files.getUploadURLExternal', () =>
    client.files.getUploadURLExternal({ filename: name, length: bytes.length }),
  );
  if (!upload_url || !id) throw new PlatformError('failed', 'no_address', 'Slack gave no address to upload to');
  const headers = { 'content-type': 'application/octet-stream' };
  const reply = await fetchFileUrl(api, upload_url, { method: 'POST', headers, body: new Uint8Array(bytes) });
  await reply.arrayBuffer().catch(rethrowSlackError);
  const shared = target && { channel_id: target.channel, thread_ts: target.thread_ts };
  await call('files.completeUploadExternal', () => {
    assertSendLeaseHeld(target?.held);
    return client.apiCall('files.completeUploadExternal', { files: [{ id, title: name }], ...shared });
  });
  return id;
}

/**
 * A block cannot show an image until Slack has detected its type. Returns without an error on timeout, because the next
 * post reports the failure.
 */
export async function waitForSlackImage({ client, call }: SlackApi, id: string): Promise<void> {
  for (const pauseMs of processingPollDelaysMs) {
    await sleep(pauseMs);
    const info = await call('files.info', () => client.files.info({ file: id })).catch(() => undefined);
    if (!info || info.file?.mimetype) return;
  }
}

/** Lists the files in a thread's first message, unless the bot sent it. Rejects if the files cannot be determined. */
export async function listSlackMessageFiles(
  { client, call, botIdentity }: SlackApi,
  { chatId, messageId: ts }: MessageRef,
): Promise<SharedFile[]> {
  const { messages } = await call('conversations.replies', () =>
    client.conversations.replies({ channel: chatId, ts, limit: 1 }),
  );
  const message = messages?.find((each) => each.ts === ts);
  if (!message) throw new Error('Slack did not give the message');
  if (message.user === (await botIdentity()).userId) return [];
  return Promise.all(
    (message.files ?? []).map(async ({ id = '', ...listed }) => {
      // Slack lists only the id of a file from another organisation, and of a deleted file. For a deleted file, this
      // call rejects.
      const file = listed.name ? listed : (await call('files.info', () => client.files.info({ file: id }))).file;
      return toSharedFile({ ...file, id }, message.user ?? '');
    }),
  );
}

export async function downloadSlackFile(api: SlackApi, shared: SharedFile, maxBytes: number): Promise<Buffer> {
  const { client, call } = api;
  checkFileSize(shared.bytes, maxBytes);
  const { file } = await call('files.info', () => client.files.info({ file: shared.id }));
  checkFileSize(file?.size, maxBytes);
  const url = file?.url_private_download ?? file?.url_private;
  // A linked file's URL belongs to a third party, which must never receive the token.
  if (!url || file?.is_external || !isSlackUrl(new URL(url), new URL(client.slackApiUrl))) {
    throw new Problem('file_not_in_slack');
  }
  const reply = await fetchFileUrl(api, url, { headers: { authorization: `Bearer ${client.token}` } });
  if (reply.redirected && reply.headers.get('content-type')?.startsWith('text/html')) {
    await reply.body?.cancel();
    throw new Error('Slack answered with its sign-in page instead of the file');
  }
  return readAtMost(reply.body as unknown as AsyncIterable<Uint8Array>, maxBytes);
}

async function fetchFileUrl({ settings, dispatcher }: SlackApi, url: string, request: RequestInit): Promise<Response> {
  const signal = AbortSignal.timeout(6 * (settings.timeout ?? 0));
  const reply = await fetch(url, { ...request, signal, dispatcher }).catch(rethrowSlackError);
  if (reply.ok) return reply;
  await reply.body?.cancel();
  throw new PlatformError('failed', `http_${reply.status}`, `Slack answered HTTP ${reply.status} to a file transfer`);
}

function isSlackUrl(url: URL, api: URL): boolean {
  return url.origin === api.origin || (url.protocol === 'https:' && /\.slack(-gov)?\.com$/.test(url.hostname));
}
