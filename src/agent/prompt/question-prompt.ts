import { pythonPromptRules } from '../../analysis/sandbox/sandbox.js';
import { ignoreProblem } from '../../base/problem.js';
import type { RecallResult } from '../../catalog/recall/recall-result.js';
import type { PromptMessage } from '../../llm/model-request.js';
import type { Period } from '../../text/periods/period.js';
import { budget } from '../budget.js';
import type { HistoryEntry } from '../history.js';
import { type PreparedQuery, prepareQuery, storedResultKey } from '../query/prepare-query.js';
import { findQuestionPeriods } from '../query/question-periods.js';
import { mayShowValuesToModel } from '../query/value-visibility.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { replyJsonSchema } from './model-reply.js';
import { singleBoundedPeriod } from './period-placeholders.js';
import type { PromptSource } from './prompt-sources.js';
import { formatSchemaPrompt, listPromptSources } from './schema-prompt.js';

export interface QuestionPrompt {
  readonly messages: readonly PromptMessage[];
  readonly schema: Record<string, unknown>;
  readonly recalled: RecallResult;
  /** The period that the reply may refer to with placeholders. */
  readonly period?: Period;
  /** The sources of the knowledge in it. */
  readonly cited: string[];
  /** The names and values in the prompt that not everyone may see. */
  readonly shown: readonly PromptSource[];
}

const maxPreviousRows = 3;

/** A model that is given today's date tends to filter on it, so it is given only where the words may depend on it. */
const needsTodayPattern =
  /\b(today|ago|since|upcoming|(over)?due|expir|how (old|long)|tenure)|今天|至今|即将|[逾过到超]期|多久|[工司账库]龄|周岁/i;

/** The one prompt of a question: rules, then what is stable for this person, then what varies, then failed attempts. */
export async function buildQuestionPrompt(state: AgentState, context: StepContext): Promise<QuestionPrompt> {
  const { agent, reader, calendar } = context;
  const { question, clarifications, revisions, intent } = state.request;
  const { history } = state.thread;
  const { tableSearch } = state.generation;
  const { valuesToModel, instructions } = agent.config;
  const last = history.recent.at(-1);
  const previous = last && prepareIfAllowed(last, context);
  const words = [
    question,
    ...clarifications.map(({ reply }) => reply),
    ...revisions.map(({ comment }) => comment),
  ].join('\n');
  const first = intent.kind === 'double_check' ? intent.first : undefined;
  const requestedTables = tableSearch
    ? (await agent.catalog.recall(tableSearch, reader, { limit: 5, values: false })).tables.map(({ name }) => name)
    : [];
  const keepTables = [...requestedTables, ...(first?.tables ?? previous?.guarded.tables ?? [])];
  const mayPlan = intent.kind === 'answer';
  const [recalled, passages, python] = await Promise.all([
    agent.catalog.recall(words, reader, { keepTables, values: mayShowValuesToModel(context) }),
    agent.getKnowledge(context.identity).recall(words),
    mayPlan && reader.allowsFreeSql && context.hasModel('sql') && context.python.available(),
  ]);

  const storedResult =
    last && previous && valuesToModel ? await context.loadArtifact('result', last.turnId) : undefined;
  const sameRows = previous && storedResult?.key === storedResultKey(previous.guarded, context);
  const lastRows = sameRows
    ? storedResult.result.rows
        .slice(0, maxPreviousRows)
        .map((row) => row.slice(0, 6).map((cell) => cell?.slice(0, 60) ?? null))
    : undefined;
  const mayClarify = clarifications.length < budget.clarifications && !first;
  const hasMetrics = recalled.metrics.length > 0;
  // A small model keeps trying metric queries that cannot express the question, so its last attempt must be SQL.
  const mustUseSql =
    state.generation.problem?.code === 'metric_invalid' &&
    state.generation.attempts.length >= budget.repairs &&
    reader.allowsFreeSql;

  const found = findQuestionPeriods(state, context);
  const period = singleBoundedPeriod(found);
  const textWithoutPeriods = found.periods.reduce((text, each) => text.replace(each.text, ''), words);
  const promptText = [
    textWithoutPeriods,
    instructions,
    ...passages.map(({ text }) => text),
    ...recalled.terms.map(({ means }) => means),
  ].join();

  const messages = await context.prompt('answer', {
    ...found,
    onlyPeriod: period,
    dialect: reader.dialect.name,
    hasMetrics,
    maySql: reader.allowsFreeSql,
    mayPlan,
    python: python && pythonPromptRules,
    passages,
    preferences: state.thread.preferences.map(({ text }) => text),
    whole: recalled.whole,
    instructions,
    stable: formatSchemaPrompt(recalled.stable, reader),
    varying: formatSchemaPrompt(recalled.varying, reader, recalled.mentioned),
    earlier: history.earlier,
    // Only the last three turns include their query; older ones include only the question.
    recent: history.recent.map((each, at) => ({
      question: each.question.slice(0, 300),
      reply: at >= history.recent.length - 3 ? formatPastReply(each) : undefined,
    })),
    lastRows,
    today: found.unresolved.length > 0 || needsTodayPattern.test(promptText) ? calendar.today : undefined,
    question: first?.title ?? question,
    clarifications,
    mayClarify,
    revisions,
    firstSql: first?.sql,
  });
  for (const { reply, error } of state.generation.attempts) {
    messages.push({ role: 'assistant', content: reply }, ...(await context.prompt('repair', { error })));
  }

  const cells = previous ? (lastRows ?? []).flat().flatMap((word) => (word ? cellSource(word, previous) : [])) : [];
  const offered = {
    metric: hasMetrics && !first && !mustUseSql,
    sql: reader.allowsFreeSql,
    plan: mayPlan && !mustUseSql,
    clarify: mayClarify,
    cannot: true,
    tables: !recalled.whole && !tableSearch,
    present: previous !== undefined,
    chat: true,
    help: true,
  };
  return {
    messages,
    schema: replyJsonSchema(offered),
    recalled,
    period,
    cited: [...new Set(passages.map(({ source }) => source))],
    shown: [
      ...listPromptSources(recalled, reader),
      ...cells,
      ...history.recent.flatMap(({ sources }) => sources ?? []),
    ],
  };
}

function cellSource(word: string, { sql, authorship, guarded }: PreparedQuery): PromptSource {
  return { word, sql, authorship, figure: Number.isFinite(Number(word)), personal: guarded.revealed.length > 0 };
}

function formatPastReply({ query, plan, said }: HistoryEntry): string | undefined {
  if (plan) return JSON.stringify({ kind: 'plan', steps: plan });
  if (query)
    return JSON.stringify(
      query.kind === 'metric' ? { kind: 'metric', ...query.query } : { kind: 'sql', sql: query.sql },
    );
  return said && JSON.stringify({ kind: 'chat', text: said });
}

function prepareIfAllowed({ query }: HistoryEntry, context: StepContext): PreparedQuery | undefined {
  return ignoreProblem(() => query && prepareQuery({ query }, context));
}
