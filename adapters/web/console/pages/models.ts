import { setupWords } from '../../../../cards/wording/console-setup.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { allSettings, isDeclared } from '../../../../src/admin/settings.js';
import { tryModel } from '../../../../src/admin/try-entry.js';
import { modelRoles } from '../../../../src/admin/vet-draft.js';
import type { ModelConfig } from '../../../../src/config/config.js';
import { html } from '../html.js';
import { backTo, type Call, type Page, type View } from '../page.js';
import { editorRoutes } from '../setting-editor.js';
import { changeTools } from '../setting-list.js';
import { link, panel, postButton, table, tag, tools } from '../widgets.js';

const { views, actions } = editorRoutes({
  section: 'models',
  fields: (draw) => [
    draw.text('baseUrl', { required: true, placeholder: 'https://api.openai.com/v1' }),
    draw.text('model', { required: true }),
    draw.secret('apiKey'),
    draw.yaml('more', 'timeout: 45s\noptions: { enable_thinking: false }'),
  ],
});

export const modelsPage: Page = {
  name: 'models',
  group: 'setup',
  show,
  views,
  actions: {
    ...actions,
    async test(call) {
      const { name = '' } = call.values;
      const model = modelOf(call, name);
      if (!model) throw refusal('missing', undefined, name);
      await tryModel(name, model);
      return backTo('models', 'passed');
    },
  },
};

async function show(call: Call): Promise<View> {
  const words = setupWords[call.language];
  const stored = (await allSettings(call.desk.store)).filter(({ section }) => section === 'models');
  const rows = modelRoles.map((name) => {
    const model = modelOf(call, name);
    const fixed = isDeclared(call.desk.workspace.declared(), { section: 'models', name });
    const made = !fixed && stored.some((setting) => setting.name === name);
    return [
      html`<b>${name}</b><small>${words.roles[name]}</small>`,
      model ? html`${model.model}<small>${new URL(model.baseUrl).host}</small>` : html`<small>${words.unset}</small>`,
      fixed ? tag(words.fixed) : made && (model ? tag(words.console) : tag(words.unreadable, 'warn')),
      tools(
        model && postButton(call.words.test, 'models/test', { name }),
        made ? changeTools(call, 'models', name) : !fixed && link(words.set, 'models/edit', { name }, 'button'),
      ),
    ];
  });
  return { body: panel('', table([words.role, words.fields.model[0] ?? '', words.origin, ''], rows, '')) };
}

function modelOf({ desk }: Call, role: string): ModelConfig | undefined {
  return new Map(Object.entries(desk.workspace.config().models)).get(role);
}
