import { consoleSetupWords } from '../../../../cards/wording/web/console-setup.js';
import type { SaveSettingServices } from '../../../../src/app/admin/change-settings.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import { isInConfigFile, settingKey, settingRecords } from '../../../../src/app/admin/settings.js';
import { testModelConnection } from '../../../../src/app/admin/test-connection.js';
import { modelRoles } from '../../../../src/app/admin/validate-setting-draft.js';
import type { Config } from '../../../../src/app/config/config.js';
import type { ModelConfig } from '../../../../src/llm/model-config.js';
import { html } from '../html.js';
import { type ConsolePage, type ConsolePageContext, type ConsoleView, redirectWithSuccess } from '../page.js';
import { settingEditorRoutes } from '../setting-editor.js';
import { editAndRemoveButtons } from '../setting-list.js';
import { buttonRow, consoleLink, htmlPanel, htmlTable, postButton, statusTag } from '../widgets.js';

const { views, actions } = settingEditorRoutes({
  section: 'models',
  fields: (fieldRenderer) => [
    fieldRenderer.text('baseUrl', { required: true, placeholder: 'https://api.openai.com/v1' }),
    fieldRenderer.text('model', { required: true }),
    fieldRenderer.secret('apiKey'),
    fieldRenderer.yaml('more', 'timeout: 45s\noptions: { enable_thinking: false }'),
  ],
});

export const modelsPage: ConsolePage<SaveSettingServices> = {
  name: 'models',
  group: 'setup',
  show,
  views,
  actions: {
    ...actions,
    async test(services, context) {
      const { name = '' } = context.values;
      const model = findModelConfig(services.getConfig, name);
      if (!model) throw formError('missing', undefined, name);
      await testModelConnection(name, model, services.log);
      return redirectWithSuccess('models', 'passed');
    },
  },
};

async function show(services: SaveSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleSetupWords[context.language];
  const stored = await settingRecords(services.store).allVersioned();
  const rows = modelRoles.map((name) => {
    const model = findModelConfig(services.getConfig, name);
    const fixed = isInConfigFile(services.workspace.fileConfig(), { section: 'models', name });
    const isFromConsole = !fixed && stored.has(settingKey({ section: 'models', name }));
    return [
      html`<b>${name}</b><small>${words.roles[name as keyof typeof words.roles]}</small>`,
      model ? html`${model.model}<small>${new URL(model.baseUrl).host}</small>` : html`<small>${words.unset}</small>`,
      fixed
        ? statusTag(words.fixedByConfigFile)
        : isFromConsole && (model ? statusTag(words.console) : statusTag(words.unreadable, 'warn')),
      buttonRow(
        model && postButton(context.words.test, 'models/test', { name }),
        isFromConsole
          ? editAndRemoveButtons(context, 'models', name, stored)
          : !fixed && consoleLink(words.set, 'models/edit', { name }, 'button'),
      ),
    ];
  });
  return { body: htmlPanel('', htmlTable([words.role, words.fields.model[0] ?? '', words.origin, ''], rows, '')) };
}

function findModelConfig(getConfig: () => Config, role: string): ModelConfig | undefined {
  return new Map(Object.entries(getConfig().models)).get(role);
}
