import { z } from 'zod';
import type { SharedFile } from '../../src/conversation/chat-event.js';
import { type Sent, Undeliverable } from '../../src/conversation/place.js';
import { Problem } from '../../src/problem.js';
import { readAtMost } from '../file-size.js';
import type { OutgoingFile } from '../surface.js';
import type { FeishuApi } from './api.js';
import { readContent } from './message-content.js';

const largestFile = 30 * 1024 * 1024;
const key = z.string().min(1);

export async function uploadImage({ client, call }: FeishuApi, image: Buffer): Promise<string> {
  const reply = await call('images', () => client.im.v1.image.create({ data: { image_type: 'message', image } }));
  return key.parse(reply?.image_key);
}

export async function uploadFile({ client, call }: FeishuApi, { name, bytes }: OutgoingFile): Promise<string> {
  if (bytes.length === 0 || bytes.length > largestFile)
    throw new Undeliverable('Feishu takes files of 1 byte to 30 MB');
  const reply = await call('files', () =>
    client.im.v1.file.create({ data: { file_type: 'stream', file_name: name, file: bytes } }),
  );
  return key.parse(reply?.file_key);
}

/** The file that someone other than the bot sent as this message. Rejects unless it is known whether there is one. */
export async function filesIn(
  { client, call, settings }: FeishuApi,
  { messageId }: Sent,
): Promise<readonly SharedFile[]> {
  const reply = await call('message', () => client.im.v1.message.get({ path: { message_id: messageId } })).catch(
    (error: Error) => {
      throw error.cause === 230027
        ? new Problem('parent_hidden', 'The app lacks the scope im:message.group_msg.')
        : error;
    },
  );
  const [message] = reply.data?.items ?? [];
  if (!message?.msg_type) throw new Error('Feishu did not give the message');
  if (message.msg_type !== 'file' || message.sender?.id === settings.appId) return [];
  const content = message.body?.content ?? '';
  const read = readContent({ message_id: messageId, message_type: 'file', content }, new Map());
  if (!read) throw new Error('The file was recalled');
  return read.files;
}

export async function download({ client, call }: FeishuApi, file: SharedFile, maxBytes: number): Promise<Buffer> {
  const [message_id = '', file_key = ''] = file.id.split('/');
  const reply = await call('resources', () =>
    client.im.v1.messageResource.get({ path: { message_id, file_key }, params: { type: 'file' } }),
  );
  return readAtMost(reply.getReadableStream(), maxBytes);
}
