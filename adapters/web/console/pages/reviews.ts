import { consoleActivityWords } from '../../../../cards/wording/web/console-activity.js';
import { consoleTaskWords } from '../../../../cards/wording/web/console-tasks.js';
import type { Agent } from '../../../../src/agent/agent.js';
import { auditAdminChange, canOverseeAgent } from '../../../../src/app/admin/console-role.js';
import { FormError, formError, toFormIssues } from '../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../src/app/config/config.js';
import type { Workspace } from '../../../../src/app/workspace/workspace.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import {
  type AnswerReview,
  dismissReview,
  reviewRecords,
  verifyReview,
} from '../../../../src/conversation/feedback/reviews.js';
import {
  type VerifiedExample,
  verifiedExampleRecords,
} from '../../../../src/conversation/feedback/verified-examples.js';
import { hiddenFields, inputField, textAreaField } from '../form-fields.js';
import { type Html, html } from '../html.js';
import {
  type ConsoleDownload,
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleRedirect,
  type ConsoleView,
  consoleUrl,
  redirectWithSuccess,
} from '../page.js';
import {
  buttonRow,
  consoleLink,
  createTimeFormatter,
  definitionList,
  emptyMessage,
  htmlCodeBlock,
  htmlPanel,
  htmlTable,
  postButtonWithConfirm,
} from '../widgets.js';

const maxReviewsShown = 25;
const maxExamplesShown = 200;

interface ReviewsPageServices {
  readonly getConfig: () => Config;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly workspace: Pick<Workspace, 'reloadSettings'>;
  readonly store: ConversationStore;
  readonly wake: (thread: string) => void;
  readonly now: () => number;
}

export const reviewsPage: ConsolePage<ReviewsPageServices> = {
  name: 'reviews',
  group: 'work',
  forApprovers: true,
  pendingCount: async (services, context) => (await listVisibleReviews(services.store, context)).length,
  show,
  views: { cases },
  actions: {
    async verify(services, context) {
      const { sql, question } = context.values;
      const { id } = await requireReviewAccess(services.store, context);
      if (!sql || !question) throw formError('required', sql ? 'question' : 'sql');
      await verifyReview(services, id, { sql, question, by: context.role }).catch((error: unknown) => {
        throw new FormError(toFormIssues(error, 'sql'));
      });
      return redirectWithSuccess('reviews', 'verified');
    },
    async dismiss(services, context) {
      await dismissReview(services.store, (await requireReviewAccess(services.store, context)).id, context.role);
      return redirectWithSuccess('reviews', 'dismissed');
    },
    forget,
  },
};

async function show(services: ReviewsPageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleTaskWords[context.language];
  const reviews = await listVisibleReviews(services.store, context);
  const formatTime = createTimeFormatter(context);
  const rows = (await listVisibleExamples(services.store, context))
    .slice(0, maxExamplesShown)
    .map(([key, { question, sql, agent, by, at }]) => [
      html`<details><summary>${question}</summary>${htmlCodeBlock(sql)}</details>`,
      agent,
      by,
      formatTime(at),
      buttonRow(postButtonWithConfirm(context, context.words.remove, 'reviews/forget', { key })),
    ]);
  const headers = [context.words.question, context.words.agent, words.verifiedBy, context.words.time, ''];
  return {
    tools: rows.length > 0 ? consoleLink(words.download, 'reviews/cases', {}, 'button') : undefined,
    body: html`${reviews.slice(0, maxReviewsShown).map((review) => renderReview(context, review))}
      ${reviews.length === 0 && htmlPanel('', emptyMessage(words.noReviews))}
      ${reviews.length > maxReviewsShown && emptyMessage(words.moreReviews(reviews.length - maxReviewsShown))}
      ${htmlPanel(words.verified, htmlTable(headers, rows, context.words.empty))}`,
  };
}

function renderReview(
  context: ConsolePageContext,
  { id, agent, question, followUp, sql = '', reports, at }: AnswerReview,
): Html {
  const words = consoleTaskWords[context.language];
  const form = context.values.id === id ? context : { ...context, values: { question, sql }, faults: [] };
  return htmlPanel(
    '',
    html`${definitionList([
      [words.reportedBy, reports.map(({ name, comment }) => html`<p><b>${name}</b>${comment && ` · ${comment}`}</p>`)],
      [context.words.agent, agent],
      [context.words.time, createTimeFormatter(context)(at)],
    ])}
    <form class="stack" method="post" action="${consoleUrl('reviews/verify')}">
      ${hiddenFields({ id })}
      ${inputField(form, { name: 'question', label: context.words.question, hint: followUp ? words.followUp : undefined })}
      ${textAreaField(form, { name: 'sql', label: 'SQL', hint: words.sqlHint, code: true })}
      ${buttonRow(
        html`<button class="primary">${words.verify}</button>`,
        html`<button formaction="${consoleUrl('reviews/dismiss')}">${words.dismiss}</button>`,
        context.role.isAdmin &&
          consoleLink(consoleActivityWords[context.language].trace, 'audit/trace', { id }, 'button'),
      )}
    </form>`,
  );
}

/** In the format that `tabletalk eval` reads. */
async function cases(services: ReviewsPageServices, context: ConsolePageContext): Promise<ConsoleDownload> {
  const lines = (await listVisibleExamples(services.store, context)).map(
    ([id, { agent, question, sql, asOf }]) => `${JSON.stringify({ id, agent, question, sql, now: new Date(asOf) })}\n`,
  );
  return { type: 'application/jsonl', name: 'verified.jsonl', bytes: Buffer.from(lines.join('')) };
}

async function forget(
  services: ReviewsPageServices,
  { role, values: { key = '' } }: ConsolePageContext,
): Promise<ConsoleRedirect> {
  const example = await verifiedExampleRecords(services.store).get(key);
  if (!example || !canOverseeAgent(role, example.agent)) throw formError('missing', undefined, key);
  await services.store.transaction(async (store) => {
    await verifiedExampleRecords(store).remove(key);
    await auditAdminChange(store, role, 'remove_example', example.question, example.agent);
  });
  await services.workspace.reloadSettings();
  return redirectWithSuccess('reviews', 'removed');
}

/** Oldest first. */
async function listVisibleReviews(store: ConversationStore, { role }: ConsolePageContext): Promise<AnswerReview[]> {
  const all = [...(await reviewRecords(store).all()).values()];
  return all.filter(({ agent }) => canOverseeAgent(role, agent)).sort((a, b) => a.at - b.at);
}

async function listVisibleExamples(
  store: ConversationStore,
  { role }: ConsolePageContext,
): Promise<[string, VerifiedExample][]> {
  const all = [...(await verifiedExampleRecords(store).all())];
  return all.filter(([, { agent }]) => canOverseeAgent(role, agent)).sort(([, a], [, b]) => b.at - a.at);
}

async function requireReviewAccess(
  store: ConversationStore,
  { role, values: { id = '' } }: ConsolePageContext,
): Promise<AnswerReview> {
  const review = await reviewRecords(store).get(id);
  if (!review) throw formError('too_late');
  if (!canOverseeAgent(role, review.agent)) throw formError('not_yours');
  return review;
}
