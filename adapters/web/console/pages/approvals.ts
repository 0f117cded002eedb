import { renderHtml } from '../../../../cards/render/html.js';
import { cardOf } from '../../../../cards/reply-card.js';
import { workWords } from '../../../../cards/wording/console-work.js';
import { decide } from '../../../../src/admin/decide.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { oversees } from '../../../../src/admin/standing.js';
import type { Approval } from '../../../../src/conversation/approval.js';
import { hidden, input } from '../fields.js';
import { type Html, html, trusted } from '../html.js';
import { address, backTo, type Call, type Page, type View } from '../page.js';
import { clockOf, empty, facts, panel, postButton, tools } from '../widgets.js';

const verdicts = ['approved', 'rejected', 'changes'] as const;

export const approvalsPage: Page = {
  name: 'approvals',
  group: 'work',
  forApprovers: true,
  waiting: async (call) => (await pendingFor(call)).length,
  show,
  actions: {
    async decide({ desk, standing, values: { id = '', verdict: given, comment } }) {
      const verdict = verdicts.find((each) => each === given);
      if (!verdict) throw refusal('missing', undefined, given);
      await decide(desk, standing, id, verdict, comment);
      return backTo('approvals', 'decided');
    },
  },
};

async function show(call: Call): Promise<View> {
  const pending = await pendingFor(call);
  const none = pending.length === 0 && panel('', empty(workWords[call.language].noApprovals));
  return { body: html`${none}${pending.map((approval) => request(call, approval))}` };
}

/** A plan that only its asker confirms is no approver's business. */
async function pendingFor({ desk, standing }: Call): Promise<Approval[]> {
  return (await desk.store.approvals.pending()).filter(
    ({ agent, request }) => oversees(standing, agent) && (standing.admin || request.decider === 'approvers'),
  );
}

/** The very card that approvers get in chat. */
function request(call: Call, { id, agent, asker, request: content, expiresAt }: Approval): Html {
  const { language, standing, desk } = call;
  const words = workWords[language];
  const card = cardOf({ id, traceId: id, language, content, by: asker.name, actions: [] });
  const approvers = desk.workspace.config().agents[agent]?.approval.approvers ?? [];
  const byApprovers = content.decider === 'approvers';
  const form = { ...call, values: call.values.id === id ? call.values : {} };
  const changes = html`<form class="filters" method="post" action="${address('approvals/decide')}">
    ${hidden({ id, verdict: 'changes' })}${input(form, { name: 'comment', label: words.whatChanges, required: true })}
    <button>${words.askChanges}</button></form>`;
  const controls = [
    tools(
      postButton(words.approve, 'approvals/decide', { id, verdict: 'approved' }, 'primary'),
      postButton(words.reject, 'approvals/decide', { id, verdict: 'rejected' }, 'danger'),
    ),
    content.revisable && changes,
  ];
  return panel('', [
    trusted(renderHtml({ ...card, title: undefined }, () => '')),
    facts([
      [call.words.agent, agent],
      [words.waitsFor, byApprovers ? approvers.join(', ') : words.theAsker],
      [words.expires, clockOf(call)(expiresAt)],
    ]),
    byApprovers && standing.approves.includes(agent) && controls,
  ]);
}
