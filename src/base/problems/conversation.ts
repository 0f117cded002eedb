import { forPeople, impliedByCategory, suggest } from './definition.js';

/** Requests in a chat or through the API that cannot be carried out. */
export const conversationProblems = {
  unexpected_error: impliedByCategory('internal', () => 'Something went wrong on our side.'),
  question_empty: forPeople('bad_request', () => 'text: There is nothing to answer.'),
  agent_unknown: forPeople(
    'bad_request',
    ({ name, suggestion }: { name: string; suggestion?: string }) =>
      `There is no agent "${name}".${suggest(suggestion)}`,
  ),
  request_invalid: forPeople('bad_request', ({ issues }: { issues: string }) => issues),
  request_not_json: forPeople('bad_request', () => 'Send the body as "Content-Type: application/json".'),
  request_time_invalid: forPeople(
    'bad_request',
    ({ text }: { text: string }) => `now: "${text}" is not an ISO date or time, such as 2026-12-15T10:00:00+08:00.`,
  ),
  api_key_invalid: forPeople('bad_request', () => 'Send a valid API key as "Authorization: Bearer KEY".'),
  route_unknown: forPeople(
    'bad_request',
    ({ method }: { method: string }) => `There is no such ${method} route; see /openapi.json.`,
  ),
  bound_agent_gone: impliedByCategory('unbound', ({ name }: { name: string }) => `There is no agent "${name}".`),
  approval_gone: forPeople('expired', () => 'That request is no longer stored.'),
  change_not_described: forPeople('bad_request', () => 'Say what should change.'),
  approval_timed_out: forPeople('expired', () => 'Nobody decided on the request within 24 hours.'),
  approval_refused: forPeople(
    'rejected',
    ({ verdict, name }: { verdict: string; name?: string }) => `The request was ${verdict} by ${name}.`,
  ),
  approval_used: forPeople('expired', () => 'That approval has been used or has run out.'),
  approval_for_someone_else: impliedByCategory('not_approver', () => 'This request is for someone else to decide.'),
  example_is_follow_up: forPeople(
    'bad_request',
    () => 'This was a follow-up; reword the question so that it stands on its own.',
  ),
  already_reviewed: forPeople('expired', () => 'That item has been reviewed already.'),
  answer_gone: forPeople('expired', () => 'That answer is no longer stored.'),
  chat_rebound: forPeople('expired', () => 'This chat has been bound to another agent since.'),
  name_matches_too_many: forPeople(
    'bad_request',
    ({ text, max }: { text: string; max: number }) =>
      `More than ${max} names match "${text}". Ask again with more of the name.`,
  ),
  name_search_gave_up: forPeople(
    'bad_request',
    () => 'Some of the words may be a name, but the search for it did not finish. Ask again later.',
  ),
  too_many_questions: forPeople('rate_limited', ({ max }: { max: number }) => `You can ask ${max} questions a minute.`),
  chat_not_bound: impliedByCategory('unbound', () => 'This chat is not bound to an agent.'),
  left_the_group: forPeople(
    'forbidden',
    () => 'That answer came from a group that you are no longer in. Say "start over" to ask afresh.',
  ),
  console_needs_chat: impliedByCategory('not_admin', () => 'Ask for the console in a chat.'),
  sign_in_needs_chat: forPeople('bad_request', () => 'Ask the bot for a sign-in link in Feishu or Slack.'),
  sign_in_needs_url: forPeople('bad_request', () => 'The web pages are not open yet. An admin can set server.url.'),
  nothing_waiting: forPeople('expired', () => 'Nothing with that id is waiting for you.'),
  question_over_limit: forPeople(
    'question_too_long',
    ({ max }: { max: number }) => `A question may be ${max} characters long.`,
  ),
  voice_needs_model: forPeople(
    'bad_request',
    () => 'I cannot listen to voice messages until an admin sets a transcription model. Please type your question.',
  ),
  voice_too_long: forPeople(
    'bad_request',
    ({ seconds }: { seconds: number }) =>
      `A voice message may be ${seconds} seconds long. Please say it more briefly, or type it.`,
  ),
  voice_has_no_words: forPeople('bad_request', () => 'I heard no words in that. Please say it again, or type it.'),
  voice_not_transcribed: forPeople(
    'model_unreachable',
    () => 'The voice message could not be turned into text. Please type your question.',
  ),
  preference_needs_model: forPeople(
    'bad_request',
    () =>
      'With no model, I can only remember which metric a word means: "remember that by revenue I mean net revenue".',
  ),
  habit_not_yours: forPeople('bad_request', () => 'That offer is for the person who asked.'),
  too_many_preferences: forPeople(
    'bad_request',
    ({ max }: { max: number }) => `I remember ${max} things for each person; say "forget everything" to begin again.`,
  ),
  call_cannot_bind: forPeople('bad_request', () => 'A call is in no chat that could be bound; name its agent instead.'),
  shutting_down: impliedByCategory('overloaded', () => 'The server is shutting down.'),
  queue_full: impliedByCategory('overloaded', () => 'Too many questions are waiting.'),
  admins_only: impliedByCategory('not_admin', () => 'Only an admin can do that.'),
  stopped_by_asker: impliedByCategory('stopped', () => 'Stopped by the person who asked.'),
};
