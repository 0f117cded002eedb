import { pythonPromptRules } from '../../analysis/sandbox/sandbox.js';
import type { RecallResult } from '../../catalog/recall/recall-result.js';
import type { Period } from '../../text/periods/period.js';
import { budget } from '../budget.js';
import { earlierQuestionSources, type HistoryEntry, historyQuestionSources, historyReplySources } from '../history.js';
import { listOfferedLooks } from '../looks/look-handlers.js';
import { mayLookAgain } from '../looks/run-looks.js';
import { allowsParts } from '../parts/accept-parts.js';
import { passageSources, preferenceSources, recallSources } from '../provenance/list-sources.js';
import { provenanceOf, saidInPrivate } from '../provenance/provenance.js';
import type { AgentQuery } from '../query/agent-query.js';
import { findQuestionPeriods, questionPeriodSources } from '../query/question-periods.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { findLastCompleteDays } from './complete-days.js';
import { buildExchanges } from './exchanges.js';
import { narrowToGroup, needsOwnView } from './group-material.js';
import { replyJsonSchema } from './model-reply.js';
import { listOutsideForPrompt } from './outside-prompt.js';
import { singleBoundedPeriod } from './period-placeholders.js';
import { joinPrompts, type Prompt, type PromptPart } from './prompt.js';
import { gatherPromptMaterial, type PromptMaterial } from './prompt-material.js';
import { formatSchemaPrompt } from './schema-prompt.js';
import { listSequencesForPrompt } from './sequence-prompt.js';
import { describeSituation } from './situation.js';

export interface QuestionPrompt extends Prompt {
  readonly schema: Record<string, unknown>;
  readonly recalled: RecallResult;
  /** The period that the reply may refer to with placeholders. */
  readonly period?: Period;
  /** The sources of the knowledge in it. */
  readonly cited: string[];
  /** Something that the asker may see was left out, because not everyone in the group may. */
  readonly narrowed: boolean;
  /** The parts whose figures a reply may repeat: the question, definitions and knowledge, but nothing read from rows. */
  readonly quotableTexts: readonly string[];
}

/** Older turns include only the question. */
const turnsWithReply = 3;

/**
 * The one prompt of a question: rules, then what is stable for this person, then what varies, then looks and repairs. In
 * a group it holds only what everyone there may see, if that seems enough.
 */
export async function buildQuestionPrompt(state: AgentState, context: StepContext): Promise<QuestionPrompt> {
  const { agent, reader } = context;
  const { question, clarifications, revisions, intent } = state.request;
  const { instructions } = agent.config;
  const first = intent.kind === 'double_check' ? intent.first : undefined;
  const mayPlan = intent.kind === 'answer';
  const [own, group, python] = await Promise.all([
    gatherPromptMaterial(state, context),
    state.generation.ownView ? undefined : context.getGroup(),
    reader.allowsFreeSql && context.hasModel('sql') && context.python.available(),
  ]);

  const turnSources = [
    ...provenanceOf(state.interpretation),
    ...questionPeriodSources(state, context),
    // A comment on an approval card is not posted in the group.
    ...(revisions.length > 0 ? saidInPrivate : []),
  ];
  const isOwnShared = await group?.maySee(materialParts(own, context).flatMap(({ provenance }) => provenance));
  const narrowed =
    group !== undefined &&
    !isOwnShared &&
    (await group.maySee(turnSources)) &&
    !(await needsOwnView(state, own, group, reader));
  const material = narrowed ? await narrowToGroup(own, group, reader) : own;
  const { recalled, passages, previous } = material;

  const sharedWith = narrowed || isOwnShared ? group : undefined;
  const sequences = await listSequencesForPrompt(reader.model, sharedWith);
  const outside = await listOutsideForPrompt(context, sharedWith);
  const mayClarify = clarifications.length < budget.clarifications && !first;
  const { metrics } = recalled.whole ? recalled : reader.model;
  const hasMetrics = metrics.length > 0;
  // A small model keeps trying metric queries that cannot express the question, so its last attempt must be SQL.
  const mustUseSql =
    state.generation.problem?.code === 'metric_invalid' &&
    state.generation.attempts.length >= budget.repairs &&
    reader.allowsFreeSql;

  const found = findQuestionPeriods(state, context);
  const period = singleBoundedPeriod(found);
  const looks = listOfferedLooks(context, recalled);
  const rules = {
    dialect: reader.dialect.name,
    dialectLacks: reader.dialect.grammar.lacks?.join(', '),
    hasMetrics,
    hasTargets: metrics.some(({ target }) => target),
    maySql: reader.allowsFreeSql,
    mayPlan: true,
    oneQuery: !mayPlan,
    looks,
    mayClarify,
    python: python && pythonPromptRules,
    whole: recalled.whole,
    instructions,
    lastTurnWithheld: material.history.recent.at(-1) !== own.history.recent.at(-1) || previous !== own.previous,
  };
  const { preferences } = state.thread;
  const asked = { question: first?.title ?? question, clarifications, revisions, firstSql: first?.sql };
  const periods = found.periods.map((each) => each.period);
  const lastCompleteDays = await findLastCompleteDays(recalled.tables, periods, context);

  const prompt = await context.prompt(
    'answer',
    { variables: rules, provenance: [] },
    ...materialParts(material, context),
    sequences.part,
    outside.part,
    // Whoever may know of a table may know when it was loaded and that it has row rules. The tables are among the material.
    { variables: { lastCompleteDays, ...describeSituation(state, recalled.tables, context) }, provenance: [] },
    {
      variables: { preferences: preferences.map(({ text }) => text) },
      provenance: preferences.flatMap(preferenceSources),
    },
    { variables: { ...asked, ...found, onlyPeriod: period }, provenance: turnSources },
  );
  const exchanges = await buildExchanges(state, context, turnSources);

  const mayCompile = !first && !mustUseSql;
  const offered = {
    metric: hasMetrics && mayCompile,
    list: hasMetrics && reader.allowsFreeSql && mayCompile,
    funnel: sequences.kinds.includes('funnel') && mayCompile,
    retention: sequences.kinds.includes('retention') && mayCompile,
    sql: reader.allowsFreeSql,
    plan: mayPlan && !mustUseSql,
    overview: hasMetrics && allowsParts(state) && !mustUseSql,
    parts: allowsParts(state),
    clarify: mayClarify,
    cannot: true,
    present: own.previous !== undefined,
    chat: true,
    help: true,
  };
  return {
    ...joinPrompts(prompt, exchanges),
    schema: replyJsonSchema(offered, mayLookAgain(state) ? looks : []),
    recalled,
    period,
    cited: [...new Set([...passages.map(({ source }) => source), ...exchanges.cited])],
    narrowed: narrowed || sequences.narrowed || outside.narrowed,
    quotableTexts: [
      instructions ?? '',
      formatSchemaPrompt({ ...recalled, profiles: [], joins: [] }, reader),
      prompt.messages.at(-1)?.content.replace(formatSchemaPrompt(recalled.varying, reader), '') ?? '',
      ...exchanges.quotableTexts,
    ],
  };
}

function materialParts(
  { recalled, passages, history, previous }: PromptMaterial,
  { reader }: StepContext,
): PromptPart[] {
  const withReply = history.recent.slice(-turnsWithReply);
  const recent = history.recent.map((each) => ({
    question: each.question.slice(0, 300),
    reply: withReply.includes(each) ? formatPastReply(each) : undefined,
  }));
  return [
    {
      variables: {
        stable: formatSchemaPrompt(recalled.stable, reader),
        varying: formatSchemaPrompt(recalled.varying, reader, recalled.mentioned),
      },
      provenance: recallSources(recalled, reader),
    },
    {
      variables: { passages: passages.map(({ source, text }) => ({ source, text })) },
      provenance: passages.flatMap(passageSources),
    },
    { variables: { earlier: history.earlier }, provenance: earlierQuestionSources(history) },
    {
      variables: { recent },
      provenance: [...history.recent.flatMap(historyQuestionSources), ...withReply.flatMap(historyReplySources)],
    },
    { variables: { lastRows: previous?.rows }, provenance: previous?.rows ? previous.provenance : [] },
  ];
}

function formatPastReply({ query, plan, parts, said }: HistoryEntry): string | undefined {
  if (parts?.kind === 'questions')
    return JSON.stringify({ kind: 'parts', parts: parts.questions.map((each) => toReplyForm(each.query)) });
  if (parts) return JSON.stringify({ kind: parts.kind === 'watch' ? 'metric' : parts.kind, ...parts.query });
  if (plan) return JSON.stringify({ kind: 'plan', steps: plan });
  if (query) return JSON.stringify(toReplyForm(query));
  return said && JSON.stringify({ kind: 'chat', text: said });
}

function toReplyForm(query: AgentQuery): object {
  return query.kind === 'sql' ? { kind: 'sql', sql: query.sql } : { kind: query.kind, ...query.query };
}
