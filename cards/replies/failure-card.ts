import type { FailureOutcome } from '../../src/agent/outcome.js';
import type { Reply } from '../../src/conversation/reply.js';
import type { CardBlock, CardContent } from '../card.js';
import { conversationWords } from '../wording/conversation.js';
import { noteText } from '../wording/notes.js';
import { categoryText, shouldShowCause } from '../wording/problems/categories.js';
import { cardCauseText } from '../wording/problems/problem-text.js';

/** Shows what happened, the cause, and whom to ask. */
export function failureCardContent(
  failure: FailureOutcome,
  { language, traceId }: Reply,
  extraBlocks: readonly CardBlock[],
): CardContent {
  const { code, contacts, uncertain } = failure;
  const words = conversationWords[language];
  const cause = shouldShowCause(code) ? cardCauseText(failure, language) : '';
  const text = [code === 'bad_request' && cause ? '' : categoryText(code, language), cause].filter(Boolean).join('\n');
  const notes = [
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
