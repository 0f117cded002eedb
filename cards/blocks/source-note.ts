import type { Reply } from '../../src/conversation/reply.js';
import type { CardBlock } from '../card.js';
import { answerWords } from '../wording/answer.js';
import { conversationWords } from '../wording/conversation.js';
import { noteText } from '../wording/notes.js';

/** Names the reply's source in the card's last notes. */
export function withSourceNote(blocks: readonly CardBlock[], { source, language }: Reply): readonly CardBlock[] {
  if (!source) return blocks;
  const { files, agents, unreadFiles } = source;
  const words = conversationWords[language];
  const { list } = answerWords[language];
  const notes = [
    ...(unreadFiles.length > 0 ? [words.notFromFiles(list(unreadFiles))] : []),
    agents.length > 0
      ? words.dataSource(list([...files, ...agents]))
      : noteText({ kind: 'from_files', names: files }, language),
  ];
  const at = blocks.findLastIndex(({ kind }) => kind === 'notes');
  const last = blocks[at];
  return last?.kind === 'notes'
    ? blocks.with(at, { ...last, notes: [...last.notes.filter((note) => !notes.includes(note)), ...notes] })
    : [...blocks, { kind: 'notes', notes }];
}
