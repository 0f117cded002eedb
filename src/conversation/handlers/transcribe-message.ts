import { extname } from 'node:path';
import type { PeopleService } from '../../access/people/people.js';
import { addUsage } from '../../agent/state.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import type { Models } from '../../llm/models.js';
import type { Transcribe, Transcript } from '../../llm/transcribe.js';
import { cleanTranscript } from '../../text/clean-transcript.js';
import { type BotChannels, requireChannel } from '../bot-channel.js';
import type { ChatMessageEvent, SharedFile } from '../chat-event.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { loadThreadContext } from '../memory/thread-context.js';
import { maxQuestionLength } from '../turn.js';
import type { TurnContext } from '../turn-context.js';
import { requireOfferedAgents } from './chat-binding.js';
import { enforceRateLimit } from './rate-limit.js';
import { loadMessageFiles } from './referenced-files.js';

/** Five minutes, the longest Slack clip, at 256 kbit/s. */
const maxRecordingBytes = 10 * 1024 * 1024;

interface VoiceServices {
  readonly getConfig: () => ConversationConfig;
  readonly getModels: () => Models;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly log: Log;
}

/**
 * The message with its voice recordings as text, or undefined if there is nothing to transcribe. It replaces the stored
 * event, so a resumed turn does not pay for the model again.
 */
export async function transcribeMessage(
  services: VoiceServices,
  context: TurnContext,
  event: ChatMessageEvent,
): Promise<ChatMessageEvent | undefined> {
  const recordings = await findRecordings(services, context, event);
  if (recordings.length === 0) return undefined;
  await requireOfferedAgents(services, context, await loadThreadContext(services.store, context.turn));
  const { transcribe } = services.getModels();
  if (!transcribe) throw new Problem('voice_needs_model');
  await enforceRateLimit(services, context);
  const seconds = services.getConfig().limits.voiceSeconds;
  const durationMs = recordings.reduce((sum, { voice }) => sum + (voice?.durationMs ?? 0), 0);
  if (durationMs > seconds * 1000) throw new Problem('voice_too_long', { seconds });

  context.progress.report('thinking', context.place, context.language);
  const transcripts = await Promise.all(
    recordings.map((recording) => transcribeRecording(services, context, transcribe, recording)),
  );
  const text = cleanTranscript(transcripts.map((each) => each.text).join(' ')).slice(0, maxQuestionLength + 1);
  const usage = transcripts
    .map(({ promptTokens, completionTokens }) => ({ modelCalls: 1, promptTokens, completionTokens }))
    .reduce(addUsage);
  const transcribed = { ...event, text: `${event.text} ${text}`.trim(), heard: { text, durationMs, usage } };
  await services.store.turns.update(context.turn, { event: transcribed });
  return transcribed;
}

/**
 * Only the speaker can address a recording to the bot. A Feishu voice message cannot hold a mention, so a reply to it
 * that is only a mention counts too.
 */
async function findRecordings(
  services: VoiceServices,
  context: TurnContext,
  { addressed, heard, text, files, rootId, parentId, senderId }: ChatMessageEvent,
): Promise<SharedFile[]> {
  if (!addressed || heard) return [];
  const isBareReply = rootId && files.length === 0 && !text.trim();
  // If the message cannot be read, the search for its files says so next.
  const candidates = isBareReply
    ? await loadMessageFiles(services, context, rootId, parentId ?? rootId).catch(() => [])
    : files;
  return candidates.filter(({ voice }) => voice?.speakerId === senderId);
}

async function transcribeRecording(
  { channels, log }: Pick<VoiceServices, 'channels' | 'log'>,
  { turn, signal }: TurnContext,
  transcribe: Transcribe,
  recording: SharedFile,
): Promise<Transcript> {
  const bytes = await requireChannel(channels, turn.bot).download(recording, maxRecordingBytes);
  try {
    return await transcribe({ extension: extname(recording.name).slice(1), bytes }, signal);
  } catch (error) {
    signal.throwIfAborted();
    log.warn({ err: error, traceId: turn.id }, 'A voice message was not transcribed');
    throw new Problem('voice_not_transcribed');
  }
}
