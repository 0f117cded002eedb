import { isListedIn } from '../../access/people/person.js';
import { Problem } from '../../base/problem.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { Services } from '../services.js';
import {
  createAuditRecord,
  createReply,
  isAdmin,
  mainReplyItem,
  privateReplyItems,
  requireAdmin,
  type TurnContext,
  type TurnResult,
} from '../turn-context.js';
import { isSampleRole, webBot } from '../web-bot.js';

/** Sends a one-time link to the console or to the web pages. It is never shown in a group. */
export async function sendSignInLink(
  { getConfig, createSignInLink }: Pick<Services, 'getConfig' | 'createSignInLink'>,
  context: TurnContext,
  command: 'console' | 'sign_in',
): Promise<TurnResult> {
  const { identity, place, turn } = context;
  const purpose = command === 'console' ? 'console' : 'web';
  (purpose === 'console' ? requireConsoleUser : requireEmployee)(getConfig, context);
  const url = await createSignInLink({ ...identity, bot: turn.bot }, purpose);
  const reply = { ...createReply(context, { kind: 'sign_in', url, toWeb: purpose === 'web' }), restricted: true };
  return {
    outboxItems: place.direct ? [mainReplyItem(context, reply)] : privateReplyItems(context, reply),
    audit: createAuditRecord(context, { action: command, outcome: 'sign_in' }),
  };
}

/** Approvers may also sign in, to see the pages of their agents. */
function requireConsoleUser(getConfig: () => ConversationConfig, context: TurnContext): void {
  const { identity, turn } = context;
  const approvers = Object.values(getConfig().agents).flatMap(({ approval }) => approval.approvers);
  if (!isListedIn(identity, approvers)) requireAdmin(getConfig, context);
  // An API key, an MCP client or a web session has access to its owner's data, but not to the console.
  const isOperator = turn.bot === 'cli' || (turn.bot === webBot && isSampleRole(identity.id));
  if (!isOperator && !Object.hasOwn(getConfig().bots, turn.bot)) throw new Problem('console_needs_chat');
}

/** Only a chat platform shows who someone is, so a web session cannot renew itself. */
function requireEmployee(getConfig: () => ConversationConfig, context: TurnContext): void {
  const { identity, uncertain, turn } = context;
  if (!Object.hasOwn(getConfig().bots, turn.bot)) throw new Problem('sign_in_needs_chat');
  if (uncertain) throw new Problem('directory_unavailable');
  if (identity.outsider) throw new Problem('not_a_member');
  // Without it the link names the server's own machine, where only an admin can be.
  if (!getConfig().server.url && !isAdmin(getConfig, context)) throw new Problem('sign_in_needs_url');
}
