import { z } from 'zod';
import type { SharedFile } from '../../src/conversation/chat-event.js';
import { formatDirectoryReference } from '../shared/directory-reference.js';

export const slackFileSchema = z.object({
  id: z.string(),
  name: z.string().nullish(),
  size: z.number().nullish(),
  subtype: z.string().nullish(),
  duration_ms: z.number().nullish(),
});

export function toSharedFile(
  { id, name, size, subtype, duration_ms }: z.infer<typeof slackFileSchema>,
  userId: string,
): SharedFile {
  const file = { id, name: name ?? id, bytes: size ?? undefined };
  // Only the subtype tells an audio clip, whose media type is often video/mp4 or video/webm.
  if (subtype !== 'slack_audio') return file;
  const speakerId = formatDirectoryReference('slack', 'user', userId);
  return { ...file, voice: { speakerId, durationMs: duration_ms ?? undefined } };
}
