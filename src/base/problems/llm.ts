import { forModel, forPeople, impliedByCategory } from './definition.js';

/** Failures of the language model, and of what it wrote. */
export const llmProblems = {
  model_explanation: forPeople('cannot_answer', ({ text }: { text: string }) => text),
  turn_timed_out: forPeople('deadline', ({ seconds }: { seconds: number }) => `No answer within ${seconds} s.`),
  model_calls_used_up: forPeople('budget_spent', ({ max }: { max: number }) => `All ${max} model calls were used.`),
  daily_tokens_used_up: forPeople(
    'token_budget',
    ({ tokens }: { tokens: number }) => `The agent has used its ${tokens} model tokens for these 24 hours.`,
  ),
  plan_not_allowed: forModel('model_unusable', () => 'Answer with one query, not a plan.'),
  clarification_not_allowed: forModel(
    'model_unusable',
    () => 'No more questions may be asked; answer the likeliest reading.',
  ),
  no_more_looks: forModel('model_unusable', () => 'No more looks are allowed; answer with what you have seen.'),
  look_not_offered: forModel('model_unusable', () => 'This kind of look is not allowed here.'),
  look_name_unknown: forModel('model_unusable', () => 'Nothing of that name is listed.'),
  tool_arguments_too_long: forModel(
    'model_unusable',
    ({ max }: { max: number }) => `A tool's arguments may be ${max} characters long.`,
  ),
  tool_unreachable: forModel('model_unusable', () => 'The tool could not be reached, or did not answer in time.'),
  tool_outcome_unknown: forModel(
    'model_unusable',
    () =>
      'The call was sent, but no answer came, so it may or may not have been carried out. Say so; do not repeat it.',
  ),
  look_field_unknown: forModel('model_unusable', () => 'There is no such dimension or table.column.'),
  look_needs_approval: forModel('model_unusable', () => 'A query like this needs approval, so it cannot be a look.'),
  look_reads_sensitive: forModel('model_unusable', () => 'A look cannot read a sensitive column, but the answer can.'),
  nothing_to_redraw: forModel('model_unusable', () => 'There is no earlier result to redraw.'),
  query_repeated: forModel('model_unusable', () => 'That very query has been tried already; write a different one.'),
  query_does_not_fit: forPeople('sql_invalid', () => 'The query still did not fit the question after its repairs.'),
  model_silent: forPeople(
    'model_timeout',
    ({ seconds }: { seconds: number }) => `The model was silent for ${seconds} s.`,
  ),
  model_not_configured: forPeople('model_unreachable', () => 'No model is configured.'),
  reply_only_thinking: impliedByCategory('model_cut_off', () => 'The model spent its whole token limit on thinking.'),
  reply_cut_off: impliedByCategory('model_cut_off', () => 'The reply was cut off at the token limit.'),
  reply_format_wrong: forModel(
    'model_unusable',
    ({ issues }: { issues: string }) => `The reply does not fit the format. ${issues}.`,
  ),
  reply_not_json: forModel('model_unusable', () => 'The reply is not one whole JSON object.'),
  prompt_cut_short: forPeople(
    'model_context',
    ({ read, sent }: { read: number | undefined; sent: number }) =>
      `The model server cut the prompt short: it read ${read} tokens of at least ${sent}.`,
  ),
  embeddings_incomplete: forPeople(
    'model_unreachable',
    () => 'The model server did not send one embedding for each text.',
  ),
  transcript_invalid: forPeople('model_unreachable', () => 'The model server sent something that is not a transcript.'),
  completion_invalid: forPeople(
    'model_unreachable',
    () => 'The model server sent something that is not a chat completion.',
  ),
  model_connection_failed: impliedByCategory('model_unreachable', () => 'The model server could not be reached.'),
  model_rate_limited: forPeople(
    'model_busy',
    ({ status }: { status: number }) => `The model server is over its rate limit or quota (HTTP ${status}).`,
  ),
  model_out_of_credit: forPeople(
    'model_rejected',
    ({ status }: { status: number }) => `The model account is out of credit (HTTP ${status}).`,
  ),
  model_key_refused: forPeople(
    'model_rejected',
    ({ status }: { status: number }) => `The model server did not accept the API key (HTTP ${status}).`,
  ),
  prompt_too_long: forPeople(
    'model_context',
    ({ status }: { status: number }) => `The model server refused a prompt this long (HTTP ${status}).`,
  ),
  model_server_failed: forPeople(
    'model_unreachable',
    ({ status }: { status: number }) => `The model server failed (HTTP ${status}).`,
  ),
  model_access_denied: forPeople(
    'model_rejected',
    ({ status }: { status: number }) => `The model server denied access (HTTP ${status}).`,
  ),
  model_not_found: forPeople(
    'model_rejected',
    ({ status }: { status: number }) => `The model server did not accept the model name or base URL (HTTP ${status}).`,
  ),
  model_request_refused: forPeople(
    'model_rejected',
    ({ status }: { status: number }) => `The model server did not accept the request (HTTP ${status}).`,
  ),
};
