import { consoleActivityWords } from '../../../../cards/wording/web/console-activity.js';
import { consoleTaskWords } from '../../../../cards/wording/web/console-tasks.js';
import type { Agent } from '../../../../src/agent/agent.js';
import { auditAdminChange, canOverseeAgent } from '../../../../src/app/admin/console-role.js';
import { FormError, formError, isStaleError, toFormIssues } from '../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../src/app/config/config.js';
import type { Workspace } from '../../../../src/app/workspace/workspace.js';
import { Problem } from '../../../../src/base/problem.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import {
  type AnswerReview,
  dismissReview,
  reviewRecords,
  verifyReview,
} from '../../../../src/conversation/feedback/reviews.js';
import {
  type VerifiedExample,
  verifiedExampleKey,
  verifiedExampleRecords,
} from '../../../../src/conversation/feedback/verified-examples.js';
import type { VersionedRecord } from '../../../../src/store/records.js';
import { hiddenFields, inputField, textAreaField } from '../form-fields.js';
import { type Html, type HtmlContent, html } from '../html.js';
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
  views: { cases: downloadEvalCases },
  actions: {
    async verify(services, context) {
      const { sql, question, replaces, revision = '' } = context.values;
      const { id } = await requireReviewAccess(services.store, context);
      if (!sql || !question) throw formError('required', sql ? 'question' : 'sql');
      await verifyReview(services, { id, revision }, { sql, question, replaces, by: context.role }).catch(
        (error: unknown) => {
          throw isStaleError(error) ? error : new FormError(toFormIssues(error, 'sql'));
        },
      );
      return redirectWithSuccess('reviews', 'verified');
    },
    async dismiss(services, context) {
      const { id } = await requireReviewAccess(services.store, context);
      await dismissReview(services.store, { id, revision: context.values.revision ?? '' }, context.role);
      return redirectWithSuccess('reviews', 'dismissed');
    },
    forget,
  },
};

async function show(services: ReviewsPageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleTaskWords[context.language];
  const reviews = await listVisibleReviews(services.store, context);
  const formatTime = createTimeFormatter(context);
  const examples = await listVisibleExamples(services.store, context);
  const rows = examples.slice(0, maxExamplesShown).map(
    ([
      key,
      {
        value: { question, sql, agent, by, at },
        revision,
      },
    ]) => [
      html`<details ${key === context.values.key && 'open'}><summary>${question}</summary>${htmlCodeBlock(sql)}</details>`,
      agent,
      by,
      formatTime(at),
      buttonRow(postButtonWithConfirm(context, context.words.remove, 'reviews/forget', { key, revision })),
    ],
  );
  const shown = reviews.slice(0, maxReviewsShown);
  const examplesByKey = new Map(examples);
  const headers = [context.words.question, context.words.agent, words.verifiedBy, context.words.time, ''];
  return {
    tools: rows.length > 0 ? consoleLink(words.download, 'reviews/cases', {}, 'button') : undefined,
    body: html`${!shown.some(({ value }) => value.id === context.values.id) && renderTypedCorrection(context)}
      ${shown.map((review) => renderReview(context, review, examplesByKey))}
      ${reviews.length === 0 && htmlPanel('', emptyMessage(words.noReviews))}
      ${reviews.length > maxReviewsShown && emptyMessage(words.moreReviews(reviews.length - maxReviewsShown))}
      ${htmlPanel(words.verified, htmlTable(headers, rows, context.words.empty))}`,
  };
}

/** Keeps a correction on the page after someone else has closed its review. */
function renderTypedCorrection({ words, values: { question, sql } }: ConsolePageContext): HtmlContent {
  return (
    sql &&
    htmlPanel(
      words.typed,
      definitionList([
        [words.question, question],
        ['SQL', htmlCodeBlock(sql)],
      ]),
    )
  );
}

function renderReview(
  context: ConsolePageContext,
  { value: { id, agent, question, followUp, sql = '', reports, at }, revision }: VersionedRecord<AnswerReview>,
  examples: ReadonlyMap<string, VersionedRecord<VerifiedExample>>,
): Html {
  const words = consoleTaskWords[context.language];
  const form = context.values.id === id ? context : { ...context, values: { question, sql }, faults: [] };
  const example = examples.get(verifiedExampleKey(agent, form.values.question ?? question));
  return htmlPanel(
    '',
    html`${definitionList([
      [words.reportedBy, reports.map(({ name, comment }) => html`<p><b>${name}</b>${comment && ` · ${comment}`}</p>`)],
      [context.words.agent, agent],
      [context.words.time, createTimeFormatter(context)(at)],
      [context.words.storedNow, example && htmlCodeBlock(example.value.sql)],
    ])}
    <form class="stack" method="post" action="${consoleUrl('reviews/verify')}">
      ${hiddenFields({ id, revision, replaces: example?.revision })}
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
async function downloadEvalCases(services: ReviewsPageServices, context: ConsolePageContext): Promise<ConsoleDownload> {
  const lines = (await listVisibleExamples(services.store, context)).map(
    ([
      id,
      {
        value: { agent, question, sql, asOf },
      },
    ]) => `${JSON.stringify({ id, agent, question, sql, now: new Date(asOf) })}\n`,
  );
  return { type: 'application/jsonl', name: 'verified.jsonl', bytes: Buffer.from(lines.join('')) };
}

async function forget(
  services: ReviewsPageServices,
  { role, values: { key = '', revision = '' } }: ConsolePageContext,
): Promise<ConsoleRedirect> {
  const example = await verifiedExampleRecords(services.store).get(key);
  if (!example || !canOverseeAgent(role, example.agent)) throw formError('missing', undefined, key);
  await services.store.transaction(async (store) => {
    if (!(await verifiedExampleRecords(store).removeUnchanged(key, revision))) throw new Problem('changed_meanwhile');
    await auditAdminChange(store, role, 'remove_example', example.question, example.agent);
  });
  await services.workspace.reloadSettings();
  return redirectWithSuccess('reviews', 'removed');
}

/** Oldest first. */
async function listVisibleReviews(
  store: ConversationStore,
  { role }: ConsolePageContext,
): Promise<VersionedRecord<AnswerReview>[]> {
  const all = [...(await reviewRecords(store).allVersioned()).values()];
  return all.filter(({ value }) => canOverseeAgent(role, value.agent)).sort((a, b) => a.value.at - b.value.at);
}

async function listVisibleExamples(
  store: ConversationStore,
  { role }: ConsolePageContext,
): Promise<[string, VersionedRecord<VerifiedExample>][]> {
  const all = [...(await verifiedExampleRecords(store).allVersioned())];
  return all
    .filter(([, { value }]) => canOverseeAgent(role, value.agent))
    .sort(([, a], [, b]) => b.value.at - a.value.at);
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
