import { consoleSetupWords } from '../../../cards/wording/web/console-setup.js';
import type { SaveSettingServices } from '../../../src/app/admin/change-settings.js';
import { removeSetting, saveSetting } from '../../../src/app/admin/change-settings.js';
import { formError, hasIssue, isStaleError, toFormIssues } from '../../../src/app/admin/form-error.js';
import { buildSettingDraft, type SettingDraft, sealedFieldName } from '../../../src/app/admin/setting-draft.js';
import { type FormValues, type SettingSection, settingForms } from '../../../src/app/admin/setting-form.js';
import { findStoredSetting, isInConfigFile } from '../../../src/app/admin/settings.js';
import { validateSettingDraft } from '../../../src/app/admin/validate-setting-draft.js';
import type { Config } from '../../../src/app/config/config.js';
import { confirmWarningField, hiddenFields } from './form-fields.js';
import { type HtmlContent, html } from './html.js';
import {
  type ConsoleHandler,
  type ConsolePageContext,
  type ConsoleResponse,
  type ConsoleView,
  consoleUrl,
  redirectWithSuccess,
} from './page.js';
import { createSettingFieldRenderer, type SettingFieldRenderer } from './setting-fields.js';
import { storedSettingPanel } from './stored-setting.js';
import { buttonRow, consoleLink, htmlPanel, postButtonWithConfirm } from './widgets.js';
import { lintYamlFields, yamlEditorAssets } from './yaml-fields.js';

export interface SettingEditor<Needs = unknown> {
  readonly section: SettingSection;
  /** Initial values for a new setting. */
  readonly defaults?: FormValues;
  fields(fieldRenderer: SettingFieldRenderer, context: ConsolePageContext, config: Config): HtmlContent;
  /** A further check, which needs more than the workspace. It throws a `Problem`. */
  check?(services: Needs, draft: SettingDraft, purpose: 'test' | 'save'): Promise<void>;
}

/**
 * Routes for the form that adds or edits a setting. If the form has an `existing` field, it edits the setting with that
 * name, provided that the setting still has the form's `revision`.
 */
export function settingEditorRoutes<Needs>(
  editor: SettingEditor<Needs>,
): Record<'views' | 'actions', Record<string, ConsoleHandler<SaveSettingServices & Needs>>> {
  const { section } = editor;

  async function edit(services: SaveSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
    const { existing, name = existing ?? '' } = context.values;
    if (isInConfigFile(services.workspace.fileConfig(), { section, name })) throw formError('in_file', undefined, name);
    const stored = existing ? await findStoredSetting(services.store, { section, name }) : undefined;
    if (existing && !stored) throw formError('missing', undefined, name);
    const values = {
      ...(stored?.value.fields ?? editor.defaults),
      ...context.values,
      name,
      revision: stored?.revision ?? '',
    };
    return formView(editor, services.getConfig(), { ...context, values }, Object.keys(stored?.value.sealed ?? {}), {});
  }

  const submit =
    (
      apply: (
        services: SaveSettingServices & Needs,
        context: ConsolePageContext,
        draft: SettingDraft,
      ) => Promise<ConsoleResponse | undefined>,
    ): ConsoleHandler<SaveSettingServices & Needs> =>
    async (services, context) => {
      const { existing = '', name = '', revision = '' } = context.values;
      const draft = await buildSettingDraft(services, { section, name: existing || name }, context.values, !existing);
      const redisplayForm = (faults: ConsolePageContext['faults'], target = { existing, revision }): ConsoleView => {
        const values = { ...draft.fields, name: draft.name, ...target };
        const savedSecrets = Object.keys({ ...draft.keptSecrets, ...draft.sealedNewSecrets });
        return formView(
          editor,
          services.getConfig(),
          { ...context, values, faults },
          savedSecrets,
          draft.sealedNewSecrets,
        );
      };
      /** The form now carries the stored revision, so the next save replaces what the admin has been shown. */
      const showConflict = async (): Promise<ConsoleView> => {
        const stored = await findStoredSetting(services.store, draft);
        if (!stored) return redisplayForm([{ reason: 'stale_save_deleted' }], { existing: '', revision: '' });
        const view = redisplayForm([{ reason: 'stale_save' }], { existing: draft.name, revision: stored.revision });
        return { ...view, body: html`${storedSettingPanel(context, stored.value.fields, draft.fields)}${view.body}` };
      };
      return apply(services, context, draft).then(
        (response) => response ?? { ...redisplayForm([]), done: 'passed' },
        (error: unknown) => (isStaleError(error) ? showConflict() : redisplayForm(toFormIssues(error))),
      );
    };

  async function remove(services: SaveSettingServices, context: ConsolePageContext): Promise<ConsoleResponse> {
    const { name = '', revision = '' } = context.values;
    try {
      await removeSetting(services, context.role, { section, name }, revision);
      return redirectWithSuccess(section, 'removed');
    } catch (error) {
      const stored = isStaleError(error) && (await findStoredSetting(services.store, { section, name }));
      if (!stored) throw error;
      const buttons = buttonRow(
        postButtonWithConfirm(context, context.words.remove, `${section}/remove`, { name, revision: stored.revision }),
        consoleLink(context.words.cancel, section, {}, 'button'),
      );
      const body = html`${storedSettingPanel(context, stored.value.fields)}${buttons}`;
      return { title: name, body, faults: toFormIssues(error) };
    }
  }

  return {
    views: { edit },
    actions: {
      try: submit(async (services, _context, draft) => {
        await validateSettingDraft(services, draft);
        return void (await editor.check?.(services, draft, 'test'));
      }),
      save: submit(async (services, { role }, draft) => {
        await editor.check?.(services, draft, 'save');
        await saveSetting(services, role, draft);
        return redirectWithSuccess(section, 'saved');
      }),
      remove,
      lint: (services, context) => lintYamlFields(services, context, section),
    },
  };
}

function formView(
  { section, fields }: SettingEditor,
  config: Config,
  context: ConsolePageContext,
  savedSecrets: readonly string[],
  carried: FormValues,
): ConsoleView {
  const { words, values, faults } = context;
  const { existing, revision } = values;
  const isStale = hasIssue(faults, 'stale_save');
  const fieldRenderer = createSettingFieldRenderer(context, savedSecrets);
  const sealed = settingForms[section].secretFields.map((field) => [sealedFieldName(field), carried[field]]);
  const form = html`<form class="stack" method="post" action="${consoleUrl(`${section}/save`)}"
      data-lint="${consoleUrl(`${section}/lint`)}">
    ${hiddenFields({ existing, revision, ...Object.fromEntries(sealed) })}
    ${fieldRenderer.text('name', { required: true, readonly: Boolean(existing) || section === 'models' })}
    ${fields(fieldRenderer, context, config)}
    ${confirmWarningField(context)}
    ${buttonRow(
      html`<button class="primary">${isStale ? words.saveOver : words.save}</button>`,
      html`<button formaction="${consoleUrl(`${section}/try`)}">${words.test}</button>`,
      consoleLink(words.cancel, section, {}, 'button'),
    )}
  </form>${Object.keys(settingForms[section].yamlFields).length > 0 && yamlEditorAssets}`;
  return { title: existing || consoleSetupWords[context.language].adding[section], body: htmlPanel('', form), faults };
}
