import type { Agent } from '../../agent/agent.js';
import { emptyHistory } from '../../agent/history.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { fileLimits } from '../../datasources/file/limits.js';
import { detectLanguage, type Language } from '../../text/language.js';
import type { BotChannels } from '../bot-channel.js';
import { requireChannel } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ThreadContext } from '../memory/thread-context.js';
import { endWithFailure, endWithMessage, type TurnContext, type TurnResult } from '../turn-context.js';
import type { Upload, UploadAgents } from '../uploads.js';

interface UploadServices {
  readonly getConfig: () => ConversationConfig;
  readonly uploads: UploadAgents;
  readonly channels: BotChannels;
  readonly now: () => number;
  readonly log: Log;
}

/** The files that a thread is about: the sender's own, or those that someone put where the group could see them. */
export function findThreadUpload({ own, others }: ThreadContext): Upload | undefined {
  const theirs = others.at(-1)?.memory?.upload;
  return theirs?.inGroup ? theirs : own?.memory?.upload;
}

export function hasExpired(services: Pick<UploadServices, 'getConfig' | 'now'>, { at }: Upload): boolean {
  return services.now() - at > services.getConfig().keep.results;
}

/** Says that the thread's file has expired. Only then does the thread leave it. */
export function endWithExpiredFile(
  getConfig: () => ConversationConfig,
  context: TurnContext,
  homeChat: string,
): TurnResult {
  const isTyped = context.turn.event.kind === 'message';
  const actions = isTyped ? [{ kind: 'answer_without_file' } as const] : [];
  return {
    ...endWithFailure(getConfig, context, new Problem('thread_file_expired'), actions),
    memory: { ...emptyHistory, agent: '', homeChat },
  };
}

export async function openUpload(
  services: UploadServices,
  { turn }: TurnContext,
  upload: Upload,
  chatAgent: Agent,
): ReturnType<UploadAgents['open']> {
  const { timezone } = services.getConfig();
  if (hasExpired(services, upload)) throw new Problem('thread_file_expired');
  return services.uploads.open(upload, chatAgent, timezone, async () => {
    const files = [];
    let remainingBytes = fileLimits.bytes;
    for (const file of upload.files) {
      const bytes = await requireChannel(services.channels, turn.bot)
        .download(file, remainingBytes)
        .catch((error: unknown) => {
          if (error instanceof Problem) throw error;
          services.log.warn({ err: error, traceId: turn.id }, 'A file could not be downloaded');
          throw new Problem('download_failed');
        });
      remainingBytes -= bytes.length;
      files.push({ name: file.name, bytes });
    }
    return files;
  });
}

/** Reads the files in, and says what was read. From here the thread is about them. */
export async function onUpload(
  services: UploadServices,
  context: TurnContext,
  upload: Upload,
  chatAgent: Agent,
  homeChat: string,
): Promise<TurnResult> {
  context.progress.report('reading', context.place, context.language);
  const { agent, imported } = await openUpload(services, context, upload, chatAgent);
  const headings = imported.tables.flatMap(({ columns }) => columns.map(({ name }) => name)).join(' ');
  const { event } = context.turn;
  const language = detectLanguage('text' in event ? event.text : '', detectFileLanguage(headings, context.language));
  const audit = {
    action: 'upload' as const,
    agent: chatAgent.name,
    question: agent.files?.join(', '),
    rows: imported.tables.reduce((sum, { rows }) => sum + rows, 0),
  };
  return {
    ...endWithMessage({ ...context, language }, { kind: 'upload', imported }, audit),
    memory: { ...emptyHistory, agent: agent.key, homeChat, upload },
  };
}

/** Chinese offices often name files and columns in English, so English there says nothing about the reader. */
export function detectFileLanguage(names: string, fallback: Language): Language {
  return detectLanguage(names, fallback) === 'zh-CN' ? 'zh-CN' : fallback;
}
