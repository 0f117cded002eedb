import { pythonRules } from '../analysis/sandbox/sandbox.js';
import type { Recalled } from '../catalog/recalled.js';
import type { Message } from '../llm/chat-model.js';
import { unlessRefused } from '../problem.js';
import type { Period } from '../time/period.js';
import { onlyPeriod } from './asked-dates.js';
import { periodsIn } from './asked-periods.js';
import { briefingText, sourcesIn } from './briefing.js';
import { budget } from './budget.js';
import type { Context } from './context.js';
import type { Recollection } from './history.js';
import { mayListValues } from './listed-values.js';
import { jsonSchemaFor } from './model-reply.js';
import type { Source } from './sources.js';
import type { State } from './state.js';
import { type Prepared, prepare, rowsKey } from './statement.js';

export interface QuestionPrompt {
  readonly messages: readonly Message[];
  readonly schema: Record<string, unknown>;
  readonly recalled: Recalled;
  /** The period that a reply may point at. */
  readonly period?: Period;
  /** The sources of the knowledge in it. */
  readonly cited: string[];
  /** What it shows that not everyone may know. */
  readonly shown: readonly Source[];
}

const rowsRecalled = 3;

/** A model that is given today's date tends to filter on it, so it is given only where the words may depend on it. */
const aboutNow =
  /\b(today|ago|since|upcoming|(over)?due|expir|how (old|long)|tenure)|今天|至今|即将|[逾过到超]期|多久|[工司账库]龄|周岁/i;

/** The one prompt of a question: rules, then what is stable for this person, then what varies, then failed attempts. */
export async function questionPrompt(state: State, context: Context): Promise<QuestionPrompt> {
  const { agent, reader, calendar } = context;
  const { question, clarifications, revisions, history, errand, lookedFor } = state;
  const { valuesToModel, instructions } = agent.config;
  const last = history.recent.at(-1);
  const previous = last && stillRunnable(last, context);
  const words = [
    question,
    ...clarifications.map(({ reply }) => reply),
    ...revisions.map(({ comment }) => comment),
  ].join('\n');
  const first = errand.kind === 'double_check' ? errand.first : undefined;
  const sought = lookedFor
    ? (await agent.catalog.recall(lookedFor, reader, { limit: 5, values: false })).tables.map(({ name }) => name)
    : [];
  const keepTables = [...sought, ...(first?.tables ?? previous?.guarded.tables ?? [])];
  const mayPlan = errand.kind === 'answer';
  const [recalled, passages, python] = await Promise.all([
    agent.catalog.recall(words, reader, { keepTables, values: mayListValues(context) }),
    agent.knowledge.recall(words),
    mayPlan && reader.modelSql && context.hasModel('sql') && context.python.available(),
  ]);

  const kept = last && previous && valuesToModel ? await context.kept('result', last.turnId) : undefined;
  const sameRows = previous && kept?.key === rowsKey(previous.guarded, context);
  const lastRows = sameRows
    ? kept.result.rows.slice(0, rowsRecalled).map((row) => row.slice(0, 6).map((cell) => cell?.slice(0, 60) ?? null))
    : undefined;
  const mayClarify = clarifications.length < budget.clarifications && !first;
  const hasMetrics = recalled.metrics.length > 0;
  // A small model keeps forcing a question into metrics that cannot say it, so its last try is SQL.
  const outOfMetrics =
    state.problem?.code === 'metric_invalid' && state.attempts.length >= budget.repairs && reader.modelSql;

  const found = periodsIn(state, context);
  const period = onlyPeriod(found);
  const unread = found.periods.reduce((text, each) => text.replace(each.text, ''), words);
  const told = [
    unread,
    instructions,
    ...passages.map(({ text }) => text),
    ...recalled.terms.map(({ means }) => means),
  ].join();

  const messages = await context.prompt('answer', {
    ...found,
    onlyPeriod: period,
    dialect: reader.dialect.name,
    hasMetrics,
    maySql: reader.modelSql,
    mayPlan,
    python: python && pythonRules,
    passages,
    preferences: state.preferences.map(({ text }) => text),
    whole: recalled.whole,
    instructions,
    stable: briefingText(recalled.stable, reader),
    varying: briefingText(recalled.varying, reader, recalled.mentioned),
    earlier: history.earlier,
    // Old queries shrink to their questions.
    recent: history.recent.map((each, at) => ({
      question: each.question.slice(0, 300),
      reply: at >= history.recent.length - 3 ? replyIn(each) : undefined,
    })),
    lastRows,
    today: found.unresolved.length > 0 || aboutNow.test(told) ? calendar.today : undefined,
    question: first?.title ?? question,
    clarifications,
    mayClarify,
    revisions,
    firstSql: first?.sql,
  });
  for (const { reply, error } of state.attempts) {
    messages.push({ role: 'assistant', content: reply }, ...(await context.prompt('repair', { error })));
  }

  const cells = previous ? (lastRows ?? []).flat().flatMap((word) => (word ? cellSource(word, previous) : [])) : [];
  const offered = {
    metric: hasMetrics && !first && !outOfMetrics,
    sql: reader.modelSql,
    plan: mayPlan && !outOfMetrics,
    clarify: mayClarify,
    cannot: true,
    tables: !recalled.whole && !lookedFor,
    present: previous !== undefined,
    chat: true,
    help: true,
  };
  return {
    messages,
    schema: jsonSchemaFor(offered),
    recalled,
    period,
    cited: [...new Set(passages.map(({ source }) => source))],
    shown: [...sourcesIn(recalled, reader), ...cells, ...history.recent.flatMap(({ sources }) => sources ?? [])],
  };
}

function cellSource(word: string, { sql, authorship, guarded }: Prepared): Source {
  return { word, sql, authorship, figure: Number.isFinite(Number(word)), personal: guarded.revealed.length > 0 };
}

function replyIn({ query, plan, said }: Recollection): string | undefined {
  if (plan) return JSON.stringify({ kind: 'plan', steps: plan });
  if (query)
    return JSON.stringify(
      query.kind === 'metric' ? { kind: 'metric', ...query.query } : { kind: 'sql', sql: query.sql },
    );
  return said && JSON.stringify({ kind: 'chat', text: said });
}

function stillRunnable({ query }: Recollection, context: Context): Prepared | undefined {
  return unlessRefused(() => query && prepare({ query }, context));
}
