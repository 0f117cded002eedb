import { activityWords } from '../../../../cards/wording/console-activity.js';
import { workWords } from '../../../../cards/wording/console-work.js';
import { faultsOf, Refusal, refusal } from '../../../../src/admin/refusal.js';
import { oversees, recordChange } from '../../../../src/admin/standing.js';
import { type Verified, verifiedIn } from '../../../../src/learning/examples.js';
import { dismiss, type Review, reviewsIn, verify } from '../../../../src/learning/reviews.js';
import { hidden, input, textArea } from '../fields.js';
import { type Html, html } from '../html.js';
import { address, backTo, type Call, type Download, type Page, type Redirect, type View } from '../page.js';
import { carefulButton, clockOf, code, empty, facts, link, panel, table, tools } from '../widgets.js';

const mostShown = 25;
const mostExamples = 200;

export const reviewsPage: Page = {
  name: 'reviews',
  group: 'work',
  forApprovers: true,
  waiting: async (call) => (await reviewsFor(call)).length,
  show,
  views: { cases },
  actions: {
    async verify(call) {
      const { sql, question } = call.values;
      const { id } = await ownReview(call);
      if (!sql || !question) throw refusal('required', sql ? 'question' : 'sql');
      await verify(call.desk, id, { sql, question, by: call.standing }).catch((error: unknown) => {
        throw new Refusal(faultsOf(error, 'sql'));
      });
      return backTo('reviews', 'verified');
    },
    async dismiss(call) {
      await dismiss(call.desk, (await ownReview(call)).id, call.standing);
      return backTo('reviews', 'dismissed');
    },
    forget,
  },
};

async function show(call: Call): Promise<View> {
  const words = workWords[call.language];
  const reviews = await reviewsFor(call);
  const clock = clockOf(call);
  const rows = (await examplesFor(call))
    .slice(0, mostExamples)
    .map(([key, { question, sql, agent, by, at }]) => [
      html`<details><summary>${question}</summary>${code(sql)}</details>`,
      agent,
      by,
      clock(at),
      tools(carefulButton(call, call.words.remove, 'reviews/forget', { key })),
    ]);
  const heads = [call.words.question, call.words.agent, words.verifiedBy, call.words.time, ''];
  return {
    tools: rows.length > 0 ? link(words.download, 'reviews/cases', {}, 'button') : undefined,
    body: html`${reviews.slice(0, mostShown).map((review) => item(call, review))}
      ${reviews.length === 0 && panel('', empty(words.noReviews))}
      ${reviews.length > mostShown && empty(words.moreReviews(reviews.length - mostShown))}
      ${panel(words.verified, table(heads, rows, call.words.empty))}`,
  };
}

function item(call: Call, { id, agent, question, followUp, sql = '', reports, at }: Review): Html {
  const words = workWords[call.language];
  const form = call.values.id === id ? call : { ...call, values: { question, sql }, faults: [] };
  return panel(
    '',
    html`${facts([
      [words.reportedBy, reports.map(({ name, comment }) => html`<p><b>${name}</b>${comment && ` · ${comment}`}</p>`)],
      [call.words.agent, agent],
      [call.words.time, clockOf(call)(at)],
    ])}
    <form class="stack" method="post" action="${address('reviews/verify')}">
      ${hidden({ id })}
      ${input(form, { name: 'question', label: call.words.question, hint: followUp ? words.followUp : undefined })}
      ${textArea(form, { name: 'sql', label: 'SQL', hint: words.sqlHint, code: true })}
      ${tools(
        html`<button class="primary">${words.verify}</button>`,
        html`<button formaction="${address('reviews/dismiss')}">${words.dismiss}</button>`,
        call.standing.admin && link(activityWords[call.language].trace, 'audit/trace', { id }, 'button'),
      )}
    </form>`,
  );
}

/** In the format that `tabletalk eval` reads. */
async function cases(call: Call): Promise<Download> {
  const lines = (await examplesFor(call)).map(
    ([id, { agent, question, sql, asOf }]) => `${JSON.stringify({ id, agent, question, sql, now: new Date(asOf) })}\n`,
  );
  return { type: 'application/jsonl', name: 'verified.jsonl', bytes: Buffer.from(lines.join('')) };
}

async function forget({ desk, standing, values: { key = '' } }: Call): Promise<Redirect> {
  const example = await verifiedIn(desk.store).get(key);
  if (!example || !oversees(standing, example.agent)) throw refusal('missing', undefined, key);
  await desk.store.together(async (store) => {
    await verifiedIn(store).remove(key);
    await recordChange(store, standing, 'remove_example', example.question, example.agent);
  });
  await desk.workspace.follow();
  return backTo('reviews', 'removed');
}

/** Oldest first. */
async function reviewsFor({ desk, standing }: Call): Promise<Review[]> {
  const all = [...(await reviewsIn(desk.store).all()).values()];
  return all.filter(({ agent }) => oversees(standing, agent)).sort((a, b) => a.at - b.at);
}

async function examplesFor({ desk, standing }: Call): Promise<[string, Verified][]> {
  const all = [...(await verifiedIn(desk.store).all())];
  return all.filter(([, { agent }]) => oversees(standing, agent)).sort(([, a], [, b]) => b.at - a.at);
}

async function ownReview({ desk, standing, values: { id = '' } }: Call): Promise<Review> {
  const review = await reviewsIn(desk.store).get(id);
  if (!review) throw refusal('too_late');
  if (!oversees(standing, review.agent)) throw refusal('not_yours');
  return review;
}
