import { consoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import { entryFormRoutes } from '../forms/entry-routes.js';
import { groupForm } from '../forms/people-forms.js';
import { html } from '../html.js';
import type { AgentSettingServices, ConsolePage, ConsolePageContext, ConsoleView } from '../page.js';
import { settingEditorRoutes } from '../setting-editor.js';
import { renderSettingList } from '../setting-list.js';
import { consoleLink, htmlPanel } from '../widgets.js';

const yamlRoutes = settingEditorRoutes({
  section: 'groups',
  fields: (fieldRenderer) =>
    fieldRenderer.yaml('definition', 'members: [ana@example.com]\nattributes: { region: East }'),
});
const formRoutes = entryFormRoutes([groupForm]);

export const groupsPage: ConsolePage<AgentSettingServices> = {
  name: 'groups',
  group: 'setup',
  show,
  views: { ...yamlRoutes.views, ...formRoutes.views },
  actions: { ...yamlRoutes.actions, ...formRoutes.actions },
};

async function show(services: AgentSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const { fields, adding } = consoleFormWords[context.language];
  const { view, edit } = context.words;
  const list = await renderSettingList(services, context, {
    section: 'groups',
    editLabel: 'YAML',
    headers: [fields['group.members'][0] ?? '', fields['group.attributes'][0] ?? ''],
    cells: (_name, { members, from, attributes }) => [
      [
        html`<span class="clipped">${members.join(', ')}</span>`,
        from && html`<code class="clipped">${from.sql}</code>`,
      ],
      Object.entries(attributes).map(([name, values]) => html`<div>${name} = ${values.join(', ')}</div>`),
    ],
    tools: (key, declared) => consoleLink(declared ? view : edit, 'groups/group', { key }, 'button'),
  });
  return { tools: consoleLink(adding.group, 'groups/group', {}, 'button primary'), body: htmlPanel('', list) };
}
