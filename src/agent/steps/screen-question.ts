import { Problem } from '../../base/problem.js';
import { phraseKey } from '../../text/atoms.js';
import { normalizeMessage } from '../../text/language.js';
import type { AgentConfig } from '../agent-config.js';
import { buildHelp } from '../help.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

const smallTalkPatterns = {
  greeting: /^(hi|hello|hey|good (morning|afternoon|evening)|你好|您好|嗨|哈喽|在吗|早上好|早)( there)?[呀啊]?$/,
  thanks:
    /^((ok(ay)?|great|cool|nice|got it|好的?|收到)[ ,]*)?(thanks?( you)?( a lot| so much)?|thx|谢谢你?|謝謝|多谢|感谢|辛苦了)?[啦了哈呀]?$/,
  help: /^(help( me)?|how (do i use (this|you)|does this work)|(你|这个)?(怎么|如何)使?用|what can (i ask( you)?|(you|u) (do|answer))|帮助|幫助|(我)?(能|可以)问(你)?(些)?(什么|啥|哪些)(问题)?|你(能|可以|会)(做|干|回答)(些)?(什么|啥))[呢呀]?$/,
};

const showPlanFirstPattern =
  /[\s,，。.;；]*(?:(?:but |and |please )*show (?:me )?(?:the|your) plan first|(?:请)?先(?:给我|让我)?看(?:看|一下|下)?(?:计划|方案))[\s,，。.:：;；]*/i;

/** Refuses questions that are not allowed, and answers those that need no data, before any model call. */
export async function screenQuestion(
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'question' | 'reply' | 'query' | 'plan' | 'done'>> {
  const userTexts = [
    state.question,
    ...state.clarifications.map(({ reply }) => reply),
    ...state.revisions.map(({ comment }) => comment),
  ];
  assertTopicAllowed(userTexts.join(' '), context.agent.config);
  if (context.reader.grants.length === 0) throw new Problem('no_grant', 'You have not been given access to this data.');
  if (state.query) return { edge: 'query' };
  if (state.plan) return { edge: 'plan' };
  if (userTexts.length > 1) return { edge: 'reply' };

  const text = normalizeMessage(state.question);
  if (text === '' || smallTalkPatterns.help.test(text)) {
    const outcome = await buildHelp(state, context);
    if (outcome.suggestions.length > 0 || text === '' || !context.hasModel('sql')) return { edge: 'done', outcome };
  }
  const topic = (['greeting', 'thanks'] as const).find((kind) => smallTalkPatterns[kind].test(text));
  if (topic) return { edge: 'done', outcome: { kind: 'small_talk', topic } };

  const question = state.question.replace(showPlanFirstPattern, ' ').trim();
  return question === state.question.trim() || !question
    ? { edge: 'question' }
    : { edge: 'question', question, mustApprove: ['asked'] };
}

/** A greeting, thanks or a call for help, which is about no data. */
export function isSmallTalk(message: string): boolean {
  const text = normalizeMessage(message);
  return text !== '' && Object.values(smallTalkPatterns).some((pattern) => pattern.test(text));
}

export function assertTopicAllowed(text: string, { blockedTopics }: AgentConfig): void {
  const words = ` ${phraseKey(text)} `;
  if (blockedTopics.some((topic) => words.includes(` ${phraseKey(topic)} `)))
    throw new Problem('blocked_topic', 'This agent does not answer questions on that topic.');
}
