import { noHistory } from '../agent/history.js';
import { fileLimits } from '../datasources/file/limits.js';
import { type Language, languageOf } from '../language.js';
import { Problem } from '../problem.js';
import type { Agent } from '../workspace/agent.js';
import type { Upload, Uploads } from '../workspace/uploads.js';
import { channelOf } from './desk.js';
import type { Lineage } from './memory.js';
import { type Ending, say, type Visit } from './visit.js';

/** The files that a thread is about: the sender's own, or those that someone put where the group could see them. */
export function uploadIn({ own, others }: Lineage): Upload | undefined {
  const theirs = others.at(-1)?.memory?.upload;
  return theirs?.inGroup ? theirs : own?.memory?.upload;
}

export async function openUpload({ desk, turn }: Visit, upload: Upload, host: Agent): ReturnType<Uploads['open']> {
  const { keep, timezone } = desk.workspace.config();
  if (desk.now() - upload.at > keep.results)
    throw new Problem('expired', 'The file of this thread has expired. Send it again, or say "start over".');
  return desk.workspace.uploads.open(upload, host, timezone, async () => {
    const files = [];
    let room = fileLimits.bytes;
    for (const file of upload.files) {
      const bytes = await channelOf(desk, turn.bot)
        .download(file, room)
        .catch((error: unknown) => {
          if (error instanceof Problem) throw error;
          desk.log.warn({ err: error, traceId: turn.id }, 'A file could not be downloaded');
          throw new Problem('bad_file', 'The file could not be downloaded. Please send it again.');
        });
      room -= bytes.length;
      files.push({ name: file.name, bytes });
    }
    return files;
  });
}

/** Reads the files in, and says what was read. From here the thread is about them. */
export async function onUpload(visit: Visit, upload: Upload, host: Agent, homeChat: string): Promise<Ending> {
  visit.progress.report('reading', visit.place, visit.language);
  const { agent, imported } = await openUpload(visit, upload, host);
  const headings = imported.tables.flatMap(({ columns }) => columns.map(({ name }) => name)).join(' ');
  const { event } = visit.turn;
  const language = languageOf('text' in event ? event.text : '', languageOfFile(headings, visit.language));
  const audit = {
    action: 'upload',
    agent: host.name,
    question: agent.files?.join(', '),
    rows: imported.tables.reduce((sum, { rows }) => sum + rows, 0),
  };
  return {
    ...say({ ...visit, language }, { kind: 'upload', imported }, audit),
    memory: { ...noHistory, agent: agent.key, homeChat, upload },
  };
}

/** Chinese offices often name files and columns in English, so English there says nothing about the reader. */
export function languageOfFile(names: string, otherwise: Language): Language {
  return languageOf(names, otherwise) === 'zh-CN' ? 'zh-CN' : otherwise;
}
