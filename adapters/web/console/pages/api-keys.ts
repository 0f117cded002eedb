import { consoleTaskWords } from '../../../../cards/wording/web/console-tasks.js';
import { openApiKeys } from '../../../../src/access/api-keys.js';
import { auditAdminChange } from '../../../../src/app/admin/console-role.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../src/app/config/config.js';
import { Problem } from '../../../../src/base/problem.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import { anyAgentField, inputField } from '../form-fields.js';
import { html } from '../html.js';
import {
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleRedirect,
  type ConsoleView,
  consoleUrl,
  redirectWithSuccess,
} from '../page.js';
import {
  buttonRow,
  createTimeFormatter,
  htmlCodeBlock,
  htmlPanel,
  htmlTable,
  postButtonWithConfirm,
} from '../widgets.js';

interface ApiKeysPageServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
  readonly now: () => number;
}

export const apiKeysPage: ConsolePage<ApiKeysPageServices> = {
  name: 'keys',
  group: 'setup',
  show,
  actions: { create, revoke },
};

async function show(services: ApiKeysPageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleTaskWords[context.language];
  const formatTime = createTimeFormatter(context);
  const rows = (await openApiKeys(services.store).list()).map(({ id, name, person, agents, createdAt, revision }) => [
    html`<b>${name}</b>`,
    html`<code>tt_${id}_…</code>`,
    person,
    agents ? agents.join(', ') || context.words.none : context.words.any,
    formatTime(createdAt),
    buttonRow(postButtonWithConfirm(context, words.revoke, 'keys/revoke', { id, revision })),
  ]);
  const headers = [context.words.name, words.key, context.words.person, context.words.agent, words.created, ''];
  const form = html`<form class="filters" method="post" action="${consoleUrl('keys/create')}">
    ${inputField(context, { name: 'name', label: context.words.name, required: true })}
    ${inputField(context, { name: 'person', label: words.actsAs, type: 'email', required: true })}
    ${anyAgentField(context, services.getConfig())}
    <button class="primary">${words.create}</button>
  </form>`;
  return {
    body: html`${htmlPanel('', htmlTable(headers, rows, context.words.empty))}${htmlPanel(words.newKey, form)}`,
  };
}

/** The reply to this request is the only place where the key ever appears. */
async function create(services: ApiKeysPageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const { role } = context;
  const { name = '', person = '', agent } = context.values;
  if (agent && !Object.hasOwn(services.getConfig().agents, agent)) throw formError('missing', 'agent', agent);
  const { key } = await services.store.transaction(async (store) => {
    const created = await openApiKeys(store, services.now).create({
      name,
      person,
      agents: agent ? [agent] : undefined,
    });
    await auditAdminChange(store, role, 'add_key', `${created.name} (${created.person})`, agent);
    return created;
  });
  const { body } = await show(services, { ...context, values: {} });
  return {
    body: html`<div class="banner good" role="status">${consoleTaskWords[context.language].copyNow}${htmlCodeBlock(key)}</div>${body}`,
  };
}

async function revoke(
  services: ApiKeysPageServices,
  { role, values: { id = '', revision = '' } }: ConsolePageContext,
): Promise<ConsoleRedirect> {
  await services.store.transaction(async (store) => {
    const key = (await openApiKeys(store).list()).find((each) => each.id === id);
    if (!key) throw formError('missing', undefined, id);
    if (!(await openApiKeys(store).revoke(id, revision))) throw new Problem('changed_meanwhile');
    await auditAdminChange(store, role, 'remove_key', `${key.name} (${key.person})`);
  });
  return redirectWithSuccess('keys', 'removed');
}
