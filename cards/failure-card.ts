import type { Failure } from '../src/agent/outcome.js';
import type { Reply } from '../src/conversation/reply.js';
import type { Language } from '../src/language.js';
import type { Block } from './card.js';
import type { Face } from './reply-card.js';
import { chineseCause } from './wording/causes.js';
import { conversationWords } from './wording/conversation.js';
import { noteText } from './wording/notes.js';
import { needsCause, problemText } from './wording/problems.js';

/** What happened, its cause, and whom to ask. A cause that only exists in English is small print on a Chinese card. */
export function failureFace(failure: Failure, { language, traceId }: Reply, more: readonly Block[]): Face {
  const { code, message, contacts, uncertain } = failure;
  const words = conversationWords[language];
  const cause = needsCause(code) ? causeIn(language, failure) : '';
  const text = [code === 'bad_request' && cause ? '' : problemText(code, language), cause].filter(Boolean).join('\n');
  const notes = [
    ...(cause === undefined ? [words.detail(message)] : []),
    ...(uncertain ? [noteText({ kind: 'uncertain_identity' }, language)] : []),
    ...(contacts ? [words.ask(contacts)] : []),
    ...(code === 'internal' ? [words.trace(traceId)] : []),
  ];
  return {
    tone: code === 'stopped' ? 'plain' : 'warning',
    summary: text,
    blocks: [{ kind: 'text', text }, { kind: 'notes', notes }, ...more],
  };
}

function causeIn(language: Language, { code, message }: Failure): string | undefined {
  const chinese = chineseCause(message);
  // A cause that adds nothing to the problem's text adds nothing in English either.
  if (language === 'en') return chinese === '' ? '' : message;
  // A model says what the data lacks in the asker's language.
  return chinese ?? (code === 'cannot_answer' ? message : undefined);
}
