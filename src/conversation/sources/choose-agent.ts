import type { Agent } from '../../agent/agent.js';
import { withoutPeriodPhrases } from '../../agent/query/question-periods.js';
import { createAgentState } from '../../agent/state-change.js';
import { sum } from '../../base/distribution.js';
import { Problem } from '../../base/problem.js';
import { subjectWeight, weighKnownWords } from '../../catalog/search/source-vocabulary.js';
import { isFreeText } from '../../matcher/preferences.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { AnswerRequest } from '../answer-request.js';
import { personPreferences } from '../feedback/preferences.js';
import { findThreadAgent } from '../handlers/chat-binding.js';
import { visibleHistory } from '../memory/thread-context.js';
import type { TurnContext } from '../turn-context.js';
import { type DryRunServices, dryRunQuestion } from './dry-run.js';

/** What one agent makes of a question. `refused`: it knows the subject, and will not answer this person about it. */
interface AgentFit {
  readonly name: string;
  readonly reading: 'small_talk' | 'understood' | 'refused' | 'unread' | 'unreachable';
  readonly words: ReadonlyMap<string, number>;
}

/**
 * Which of these agents a question is for, with no model call: by the matcher, then by the words that their catalogs
 * know, then by the thread. More than one name means that the person must pick. An agent that could not be opened is
 * undefined.
 */
export async function chooseAgent(
  services: DryRunServices,
  context: TurnContext,
  ask: AnswerRequest,
  agents: ReadonlyMap<string, Agent | undefined>,
): Promise<string[]> {
  const current = findThreadAgent(ask.threadContext);
  const settle = (among: readonly AgentFit[]): string[] => {
    const names = among.map(({ name }) => name);
    return current && names.includes(current) ? [current] : names;
  };
  const fits = await Promise.all([...agents].map(([name, agent]) => measureFit(services, context, ask, name, agent)));
  const having = (reading: AgentFit['reading']): AgentFit[] => fits.filter((fit) => fit.reading === reading);
  if (having('small_talk').length > 0) return settle(having('small_talk')).slice(0, 1);
  for (const reading of ['understood', 'refused'] as const)
    if (having(reading).length > 0) return settle(having(reading));
  // It may be the one that has the answer.
  if (having('unreachable').length > 0) return fits.map(({ name }) => name);

  const best = Math.max(...fits.map(score));
  // One column's name is too little to choose by, or to leave the thread's agent for.
  const leaders = fits.filter((fit) => best - score(fit) < subjectWeight);
  const spansSources = leaders.length > 1 && leaders.every((fit) => hasOwnSubject(fit, leaders));
  // The model of either can plan steps on the other.
  return spansSources && services.getModels().has('sql') ? settle(leaders).slice(0, 1) : settle(leaders);
}

function score({ words }: AgentFit): number {
  return sum([...words.values()]);
}

function hasOwnSubject(fit: AgentFit, all: readonly AgentFit[]): boolean {
  return [...fit.words].some(
    ([word, weight]) => weight === subjectWeight && all.every((other) => other === fit || !other.words.has(word)),
  );
}

async function measureFit(
  services: DryRunServices,
  { identity, signal, language, turn }: TurnContext,
  { start, threadContext }: AnswerRequest,
  name: string,
  agent: Agent | undefined,
): Promise<AgentFit> {
  if (!agent) return { name, reading: 'unreachable', words: new Map() };
  const history = visibleHistory(threadContext, agent.key, agent.getAccess(identity).fingerprint);
  // A preference in free text sends every question to the model, which would hide what the matcher knows.
  const preferences = (await personPreferences(services.store, agent.key, turn.event.senderId).all()).filter(
    (each) => !isFreeText(each),
  );
  try {
    const asked = createAgentState(start, language, { history, preferences });
    const { lastStep, context } = await dryRunQuestion(services, { agent, identity, signal }, asked);
    if (lastStep.edge !== 'unknown')
      return { name, reading: lastStep.outcome?.kind === 'small_talk' ? 'small_talk' : 'understood', words: new Map() };
    const { question } = start.request;
    const subject = withoutPeriodPhrases(question, findPeriods(question, context.calendar).periods);
    return { name, reading: 'unread', words: weighKnownWords(subject, context.reader, agent.config.description) };
  } catch (error) {
    if (!(error instanceof Problem) || signal.aborted) throw error;
    const isRefusal = error.detail?.code === 'question_not_covered' || error.code === 'blocked_topic';
    return { name, reading: isRefusal ? 'refused' : 'unreachable', words: new Map() };
  }
}
