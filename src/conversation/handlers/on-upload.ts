import type { PeopleService } from '../../access/people/people.js';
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
import { hasLinkedDocument, mayChatOpenDocuments, requireOpenableFiles } from '../sources/document-access.js';
import {
  createAuditRecord,
  createReply,
  endWithFailure,
  mainReplyItem,
  privateReplyItems,
  type TurnContext,
  type TurnResult,
} from '../turn-context.js';
import type { Upload, UploadAgents } from '../uploads.js';

interface UploadServices {
  readonly getConfig: () => ConversationConfig;
  readonly uploads: UploadAgents;
  readonly people: PeopleService;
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
  context: TurnContext,
  upload: Upload,
  chatAgent: Agent,
): ReturnType<UploadAgents['open']> {
  const { turn } = context;
  const { timezone } = services.getConfig();
  if (hasExpired(services, upload)) throw new Problem('thread_file_expired');
  await requireOpenableFiles(services, context, upload.files, { fresh: false });
  const rejectDownload = (error: unknown): never => {
    if (error instanceof Problem) throw error;
    services.log.warn({ err: error, traceId: turn.id }, 'A file could not be downloaded');
    throw new Problem('download_failed');
  };
  const opening = services.uploads.open(upload, chatAgent, timezone, async () => {
    const channel = requireChannel(services.channels, turn.bot);
    const files = [];
    let remainingBytes = fileLimits.bytes;
    for (const file of upload.files) {
      if (file.linked && channel.documents) {
        files.push(await channel.documents.read(file).catch(rejectDownload));
        continue;
      }
      const bytes = await channel.download(file, remainingBytes).catch(rejectDownload);
      remainingBytes -= bytes.length;
      files.push({ name: file.name, bytes });
    }
    return files;
  });
  return opening.catch(async (error: unknown) => {
    const namesDocument = error instanceof Problem && error.detail.code === 'in_file';
    if (namesDocument && !(await mayChatOpenDocuments(services, context, upload)))
      throw new Problem('document_unreadable_here');
    throw error;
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
  const inLanguage = { ...context, language };
  const content = { kind: 'upload', imported } as const;
  const reply = { ...createReply(inLanguage, content), restricted: hasLinkedDocument(upload) };
  const isOpen = await mayChatOpenDocuments(services, context, upload);
  return {
    audit: createAuditRecord(context, { ...audit, outcome: 'upload' }),
    outboxItems: isOpen ? [mainReplyItem(context, reply)] : privateReplyItems(inLanguage, reply),
    memory: { ...emptyHistory, agent: agent.key, homeChat, upload },
  };
}

/** Chinese offices often name files and columns in English, so English there says nothing about the reader. */
export function detectFileLanguage(names: string, fallback: Language): Language {
  return detectLanguage(names, fallback) === 'zh-CN' ? 'zh-CN' : fallback;
}
