import { consoleGuideWords } from '../../../../../cards/wording/web/console-guide.js';
import type { SaveSettingServices } from '../../../../../src/app/admin/change-settings.js';
import { editSetting } from '../../../../../src/app/admin/edit-setting.js';
import { formError } from '../../../../../src/app/admin/form-error.js';
import { splitPassword } from '../../../../../src/app/admin/setting-form.js';
import { isInConfigFile, unusedSettingName } from '../../../../../src/app/admin/settings.js';
import { datasourceNameFromUrl } from '../../../../../src/app/config/datasource-name.js';
import { type Html, html } from '../../html.js';
import type { ConsolePageContext, ConsoleRedirect } from '../../page.js';
import { createSettingFieldRenderer } from '../../setting-fields.js';
import { buttonRow, consoleLink } from '../../widgets.js';
import { goToStep, guideForm } from './guide-step.js';

export function renderConnectStep({ getConfig }: SaveSettingServices, context: ConsolePageContext): Html {
  const words = consoleGuideWords[context.language];
  // A password that was pasted with the URL is not shown again.
  const values = { ...context.values, url: splitPassword(context.values.url ?? '').url };
  const fields = createSettingFieldRenderer({ ...context, values }, []);
  const existing = Object.keys(getConfig().datasources).map((datasource) =>
    consoleLink(datasource, 'start', { step: 'tables', datasource }, 'button'),
  );
  return html`${guideForm('connect', { step: 'connect' }, [
    fields.text('url', { required: true, placeholder: 'mysql://reader@db.example.com/shop' }),
    fields.secret('password'),
    html`<small>${words.timezone(context.timezone)}</small>`,
    buttonRow(html`<button class="primary">${words.connect}</button>`),
  ])}
  ${existing.length > 0 && html`<div class="fold"><p>${words.existingDatasource}</p>${buttonRow(existing)}</div>`}`;
}

export async function connect(
  services: SaveSettingServices,
  { role, values: { url, password = '' } }: ConsolePageContext,
): Promise<ConsoleRedirect> {
  if (!url) throw formError('required', 'url');
  const address = splitPassword(url).url;
  const config = services.getConfig();
  // Connecting to the same address again, as after going back a step, makes no second datasource.
  const [same] =
    Object.entries(config.datasources).find(
      ([name, each]) =>
        splitPassword(each.url).url === address &&
        !isInConfigFile(services.workspace.fileConfig(), { section: 'datasources', name }),
    ) ?? [];
  const name = same ?? unusedSettingName(config, 'datasources', datasourceNameFromUrl(address));
  if (!same)
    await editSetting(services, role, { section: 'datasources', name }, (stored) => {
      if (stored) throw formError('taken', 'url', name);
      return { url, password };
    });
  return goToStep({ step: 'tables', datasource: name });
}
