import type { ApprovalRequest } from '../src/agent/outcome.js';
import type { Reply } from '../src/conversation/reply.js';
import type { Block } from './card.js';
import type { Face } from './reply-card.js';
import { answerWords } from './wording/answer.js';
import { approvalWords } from './wording/approval.js';
import { boundsOf, titleOf } from './work-fields.js';

/** The same card for the asker and each approver. It shows all that the approval covers, and later the decision. */
export function approvalFace(
  { question, reasons, steps, scope, decider }: ApprovalRequest,
  { language, by, decision, reminder, pending }: Reply,
): Face {
  const words = approvalWords[language];
  const { list } = answerWords[language];
  const asking = decider === 'asker' ? words.confirm : reminder ? words.reminder : words.title;
  const title = decision ? words.decided[decision.verdict](decision.by?.name ?? '') : asking;
  const fields = [
    { label: words.asker, text: by },
    { label: words.question, text: question },
    { label: words.why, text: list(reasons.map((reason) => words.reasons[reason])) },
    { label: words.sensitive, text: list(scope.sensitive) },
    { label: words.estimate, text: words.rows(Math.round(scope.estimate).toLocaleString('en')) },
    { label: words.comment, text: decision?.comment },
  ].flatMap(({ label, text }) => (text ? [{ label, text }] : []));
  const blocks: Block[] = [
    { kind: 'fields', fields },
    ...steps.flatMap((step): Block[] => [
      { kind: 'steps', steps: [{ text: titleOf(step, language), state: 'waiting' }] },
      { kind: 'fields', fields: boundsOf(step, language) },
      { kind: 'code', code: step.sql },
    ]),
    { kind: 'notes', notes: pending && decider === 'approvers' ? [words.waiting] : [] },
  ];
  return { tone: decision ? 'plain' : 'question', title, summary: title, blocks };
}
