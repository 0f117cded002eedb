import type { ApprovalRequest, PlannedStep } from '../src/agent/outcome.js';
import type { Reply } from '../src/conversation/reply.js';
import type { Language } from '../src/language.js';
import type { Block } from './card.js';
import { builtInText } from './insight-blocks.js';
import type { Face } from './reply-card.js';
import { answerWords } from './wording/answer.js';
import { approvalWords } from './wording/approval.js';
import { recurrenceText } from './wording/schedule.js';
import { boundsOf, titleOf } from './work-fields.js';

/** The same card for the asker and each approver. It shows all that the approval covers, and later the decision. */
export function approvalFace(
  { question, reasons, steps, scope, decider, recurrence }: ApprovalRequest,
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
    { label: words.repeats, text: recurrence && recurrenceText(recurrence, language) },
    {
      label: answerWords[language].tables,
      text: steps.length > 1 || steps[0]?.builtIn ? list(scope.tables) : undefined,
    },
    { label: words.sensitive, text: list(scope.sensitive) },
    { label: words.estimate, text: words.rows(Math.round(scope.estimate).toLocaleString('en')) },
    { label: words.comment, text: decision?.comment },
  ].flatMap(({ label, text }) => (text ? [{ label, text }] : []));
  const blocks: Block[] = [
    { kind: 'fields', fields },
    { kind: 'steps', steps: steps.map((step) => ({ text: stepText(step, language), state: 'waiting' })) },
    ...steps.flatMap((step) => detailsOf(step, steps.length > 1, language)),
    { kind: 'notes', notes: pending && decider === 'approvers' ? [words.waiting] : [] },
  ];
  return { tone: decision ? 'plain' : 'question', title, summary: title, blocks };
}

/** A step in plain words. Those of a metric query or a built-in analysis come from code, so they say what will run. */
export function stepText({ title, builtIn, works: [work] }: PlannedStep, language: Language): string {
  if (builtIn) return builtInText(builtIn.request, builtIn.names, language);
  return work ? titleOf(work, language) : `Python · ${title}`;
}

/** A built-in analysis asks the same of each dimension in turn, so its first query stands for the rest. */
function detailsOf(step: PlannedStep, folded: boolean, language: Language): Block[] {
  const [work] = step.works;
  const fields = work ? boundsOf(work, language) : [];
  const code = step.code ?? work?.sql ?? '';
  return folded
    ? [{ kind: 'fold', title: stepText(step, language), fields, code }]
    : [
        { kind: 'fields', fields },
        { kind: 'code', code },
      ];
}
