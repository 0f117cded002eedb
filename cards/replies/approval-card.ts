import type { ApprovalRequest, ApprovalStep } from '../../src/agent/outcome.js';
import type { Reply } from '../../src/conversation/reply.js';
import { unknownRowCount } from '../../src/datasources/driver.js';
import type { Language } from '../../src/text/language.js';
import { builtInRequestText } from '../blocks/insight-blocks.js';
import { queryRunTitle, queryScopeFields } from '../blocks/query-summary.js';
import type { CardBlock, CardContent } from '../card.js';
import { answerWords } from '../wording/answer.js';
import { approvalWords } from '../wording/approval.js';
import { recurrenceText } from '../wording/schedule.js';

/**
 * The asker and every approver get the same card. It shows everything that the approval covers, and later the decision.
 */
export function approvalCardContent(
  { question, reasons, steps, scope, decider, recurrence, toolCalls }: ApprovalRequest,
  { language, by, decision, reminder, pending }: Reply,
): CardContent {
  const words = approvalWords[language];
  const { list } = answerWords[language];
  const pendingTitle = decider === 'asker' ? words.confirm : reminder ? words.reminder : words.title;
  const title = decision ? words.decided[decision.verdict](decision.by?.name ?? '') : pendingTitle;
  const only = steps.length === 1 ? steps[0] : undefined;
  const fields = [
    { label: words.why, text: list(reasons.map((reason) => words.reasons[reason])) },
    { label: words.repeats, text: recurrence && recurrenceText(recurrence, language) },
    ...(only && !only.builtIn && only.queryRuns[0]
      ? queryScopeFields(only.queryRuns[0], language)
      : [{ label: answerWords[language].tables, text: list(scope.tables) }]),
    { label: words.sensitive, text: list(scope.sensitive) },
    ...(scope.estimate === undefined
      ? []
      : [
          {
            label: words.estimate,
            text:
              scope.estimate >= unknownRowCount
                ? words.unknownCost
                : words.rows(Math.round(scope.estimate).toLocaleString('en')),
          },
        ]),
    { label: words.comment, text: decision?.comment },
  ].flatMap(({ label, text }) => (text ? [{ label, text }] : []));
  const blocks: CardBlock[] = [
    { kind: 'text', text: (toolCalls ? words.toolLead : words.lead)(by, question) },
    { kind: 'steps', steps: steps.map((step) => ({ text: plannedStepText(step, language), state: 'waiting' })) },
    { kind: 'fields', fields },
    // What would leave the company is shown unfolded.
    ...steps.map(
      (step): CardBlock =>
        toolCalls ? { kind: 'code', code: step.code ?? '' } : stepDetailBlock(step, steps.length > 1, language),
    ),
    { kind: 'notes', notes: pending && decider === 'approvers' ? [words.waiting] : [] },
  ];
  return { tone: decision ? 'plain' : 'question', title, summary: title, blocks };
}

/**
 * Describes a step. For a metric query or a built-in analysis the text comes from code, not from the model, so it
 * matches what will run.
 */
export function plannedStepText(
  { title, builtIn, source, runsIn = 'Python', queryRuns: [queryRun] }: ApprovalStep,
  language: Language,
): string {
  const what = builtIn
    ? [builtInRequestText(builtIn.request, builtIn.names, language)]
    : queryRun
      ? [queryRunTitle(queryRun, language)]
      : [runsIn, title];
  return [source, ...what].filter(Boolean).join(' · ');
}

/** A built-in analysis runs the same query for each dimension, so only its first query is shown. */
function stepDetailBlock(step: ApprovalStep, isOneOfSeveral: boolean, language: Language): CardBlock {
  const [queryRun] = step.queryRuns;
  return {
    kind: 'collapsible',
    title: isOneOfSeveral ? plannedStepText(step, language) : approvalWords[language].sql,
    fields: queryRun && (isOneOfSeveral || step.builtIn) ? queryScopeFields(queryRun, language) : [],
    code: step.code ?? queryRun?.sql ?? '',
  };
}
