import { z } from 'zod';
import { Problem } from '../../src/base/problem.js';
import type { SharedFile } from '../../src/conversation/chat-event.js';
import { UndeliverableError } from '../../src/conversation/destination.js';
import type { MessageRef } from '../../src/store/payloads.js';
import type { OutgoingFile } from '../shared/chat-adapter.js';
import { formatDirectoryReference } from '../shared/directory-reference.js';
import { readAtMost } from '../shared/file-size.js';
import type { FeishuApi } from './api.js';
import { parseFeishuMessageContent } from './message-content.js';

const maxFileBytes = 30 * 1024 * 1024;
const resourceKeySchema = z.string().min(1);

export async function uploadFeishuImage({ client, call }: FeishuApi, image: Buffer): Promise<string> {
  const reply = await call('images', () => client.im.v1.image.create({ data: { image_type: 'message', image } }));
  return resourceKeySchema.parse(reply?.image_key);
}

export async function uploadFeishuFile({ client, call }: FeishuApi, { name, bytes }: OutgoingFile): Promise<string> {
  if (bytes.length === 0 || bytes.length > maxFileBytes)
    throw new UndeliverableError('Feishu takes files of 1 byte to 30 MB');
  const reply = await call('files', () =>
    client.im.v1.file.create({ data: { file_type: 'stream', file_name: name, file: bytes } }),
  );
  return resourceKeySchema.parse(reply?.file_key);
}

/** Returns the file or the linked documents in this message, unless the bot sent it. Rejects if it cannot tell whether there is a file. */
export async function listFeishuMessageFiles(
  { client, call, settings }: FeishuApi,
  { messageId }: MessageRef,
): Promise<readonly SharedFile[]> {
  const reply = await call('message', () => client.im.v1.message.get({ path: { message_id: messageId } })).catch(
    (error: Error) => {
      throw error.cause === 230027 ? new Problem('parent_message_scope_missing') : error;
    },
  );
  const [message] = reply.data?.items ?? [];
  if (!message?.msg_type) throw new Error('Feishu did not give the message');
  if (message.sender?.id === settings.appId) return [];
  const content = message.body?.content ?? '';
  const senderId = formatDirectoryReference('feishu', 'user', message.sender?.id ?? '');
  const parsed = parseFeishuMessageContent(
    { message_id: messageId, message_type: message.msg_type, content, senderId },
    new Map(),
  );
  if (!parsed && message.msg_type === 'file') throw new Error('The file was recalled');
  return parsed?.files ?? [];
}

export async function downloadFeishuFile(
  { client, call }: FeishuApi,
  file: SharedFile,
  maxBytes: number,
): Promise<Buffer> {
  const [message_id = '', file_key = ''] = file.id.split('/');
  const reply = await call('resources', () =>
    client.im.v1.messageResource.get({ path: { message_id, file_key }, params: { type: 'file' } }),
  );
  return readAtMost(reply.getReadableStream(), maxBytes);
}
