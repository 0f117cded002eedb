import type { FailureOutcome } from '../../src/agent/outcome.js';
import type { Reply } from '../../src/conversation/reply.js';
import type { Language } from '../../src/text/language.js';
import type { CardBlock } from '../card.js';
import type { CardContent } from '../reply-card.js';
import { chineseCause } from '../wording/causes.js';
import { conversationWords } from '../wording/conversation.js';
import { noteText } from '../wording/notes.js';
import { problemText, shouldShowCause } from '../wording/problems.js';

/**
 * Shows what happened, the cause, and whom to ask. On a Chinese card, a cause that has no translation goes in the
 * notes.
 */
export function failureCardContent(
  failure: FailureOutcome,
  { language, traceId }: Reply,
  extraBlocks: readonly CardBlock[],
): CardContent {
  const { code, message, contacts, uncertain } = failure;
  const words = conversationWords[language];
  const cause = shouldShowCause(code) ? localizedCause(language, failure) : '';
  const text = [code === 'bad_request' && cause ? '' : problemText(code, language), cause].filter(Boolean).join('\n');
  const notes = [
    ...(cause === undefined ? [words.technicalDetail(message)] : []),
    ...(uncertain ? [noteText({ kind: 'uncertain_identity' }, language)] : []),
    ...(contacts ? [words.contactHint(contacts)] : []),
    ...(code === 'internal' ? [words.traceIdNote(traceId)] : []),
  ];
  return {
    tone: code === 'stopped' ? 'plain' : 'warning',
    summary: text,
    blocks: [{ kind: 'text', text }, { kind: 'notes', notes }, ...extraBlocks],
  };
}

function localizedCause(language: Language, { code, message }: FailureOutcome): string | undefined {
  const chinese = chineseCause(message);
  // An empty translation marks a cause that only repeats the problem's text, so omit it in English too.
  if (language === 'en') return chinese === '' ? '' : message;
  // For `cannot_answer`, the model already wrote the message in the asker's language.
  return chinese ?? (code === 'cannot_answer' ? message : undefined);
}
