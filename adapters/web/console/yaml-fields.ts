import type { SaveSettingServices } from '../../../src/app/admin/change-settings.js';
import { lintSetting } from '../../../src/app/admin/lint-setting.js';
import { buildSettingDraft } from '../../../src/app/admin/setting-draft.js';
import type { SettingSection } from '../../../src/app/admin/setting-form.js';
import type { YamlLineIssue } from '../client/yaml-editor.js';
import { formErrorText } from './form-fields.js';
import { formStyles } from './forms/entry-view.js';
import { html } from './html.js';
import type { ConsoleDownload, ConsolePageContext } from './page.js';

/** Turns the page's YAML fields into editors. */
export const yamlEditorAssets = html`${formStyles}<script type="module" src="/console/assets/yaml-editor.bundle.js"></script>`;

/** The mistakes that the editors mark while someone types. */
export async function lintYamlFields(
  services: SaveSettingServices,
  context: ConsolePageContext,
  section: SettingSection,
): Promise<ConsoleDownload> {
  const { values, words } = context;
  const draft = await buildSettingDraft(services, { section, name: values.name ?? '' }, values, true);
  const issues = (await lintSetting(services, draft)).flatMap((issue): YamlLineIssue[] => {
    const { field, line } = issue;
    return field && line ? [{ field, line, text: `${words.line(line)} ${formErrorText(context, issue)}` }] : [];
  });
  return { type: 'application/json', bytes: Buffer.from(JSON.stringify(issues)) };
}
