import { renderHtml } from '../../../../cards/render/html.js';
import { buildReplyCard } from '../../../../cards/reply-card.js';
import { consoleTaskWords } from '../../../../cards/wording/web/console-tasks.js';
import { canOverseeAgent } from '../../../../src/app/admin/console-role.js';
import type { DecideApprovalServices } from '../../../../src/app/admin/decide-approval.js';
import { decideApproval } from '../../../../src/app/admin/decide-approval.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../src/app/config/config.js';
import type { Approval } from '../../../../src/conversation/approvals/approval.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import { hiddenFields, inputField } from '../form-fields.js';
import { type Html, html, trustedHtml } from '../html.js';
import {
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleView,
  consoleUrl,
  redirectWithSuccess,
} from '../page.js';
import { buttonRow, createTimeFormatter, definitionList, emptyMessage, htmlPanel, postButton } from '../widgets.js';

const verdicts = ['approved', 'rejected', 'changes'] as const;

export const approvalsPage: ConsolePage<DecideApprovalServices> = {
  name: 'approvals',
  group: 'work',
  forApprovers: true,
  pendingCount: async (services, context) => (await listPendingApprovals(services.store, context)).length,
  show,
  actions: {
    async decide(services, { role, values: { id = '', verdict: submittedVerdict, comment } }) {
      const verdict = verdicts.find((each) => each === submittedVerdict);
      if (!verdict) throw formError('missing', undefined, submittedVerdict);
      await decideApproval(services, role, id, verdict, comment);
      return redirectWithSuccess('approvals', 'decided');
    },
  },
};

async function show(services: DecideApprovalServices, context: ConsolePageContext): Promise<ConsoleView> {
  const pending = await listPendingApprovals(services.store, context);
  const none = pending.length === 0 && htmlPanel('', emptyMessage(consoleTaskWords[context.language].noApprovals));
  return { body: html`${none}${pending.map((approval) => renderApproval(services.getConfig(), context, approval))}` };
}

/** Approvers do not see plans that only the asker has to confirm. Admins do. */
async function listPendingApprovals(store: ConversationStore, { role }: ConsolePageContext): Promise<Approval[]> {
  return (await store.approvals.pending()).filter(
    ({ agent, request }) => canOverseeAgent(role, agent) && (role.isAdmin || request.decider === 'approvers'),
  );
}

/** Shows the same card that approvers receive in chat. */
function renderApproval(
  { agents }: Config,
  context: ConsolePageContext,
  { id, agent, asker, request: content, expiresAt }: Approval,
): Html {
  const { language, role } = context;
  const words = consoleTaskWords[language];
  const card = buildReplyCard({ id, traceId: id, language, content, by: asker.name, actions: [] });
  const approvers = agents[agent]?.approval.approvers ?? [];
  const byApprovers = content.decider === 'approvers';
  const form = { ...context, values: context.values.id === id ? context.values : {} };
  const changes = html`<form class="filters" method="post" action="${consoleUrl('approvals/decide')}">
    ${hiddenFields({ id, verdict: 'changes' })}${inputField(form, { name: 'comment', label: words.whatChanges, required: true })}
    <button>${words.askChanges}</button></form>`;
  const controls = [
    buttonRow(
      postButton(words.approve, 'approvals/decide', { id, verdict: 'approved' }, 'primary'),
      postButton(words.reject, 'approvals/decide', { id, verdict: 'rejected' }, 'danger'),
    ),
    content.revisable && changes,
  ];
  return htmlPanel('', [
    trustedHtml(renderHtml({ ...card, title: undefined }, () => '')),
    definitionList([
      [context.words.agent, agent],
      [words.waitsFor, byApprovers ? approvers.join(', ') : words.theAsker],
      [words.expires, createTimeFormatter(context)(expiresAt)],
    ]),
    byApprovers && role.approverForAgents.includes(agent) && controls,
  ]);
}
