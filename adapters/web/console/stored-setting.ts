import { consoleSetupWords } from '../../../cards/wording/web/console-setup.js';
import type { FormValues } from '../../../src/app/admin/setting-form.js';
import type { Html } from './html.js';
import type { ConsolePageContext } from './page.js';
import { definitionList, emptyMessage, htmlCodeBlock, htmlPanel } from './widgets.js';

/** Shows a setting that changed after a page was opened. With `typed`, it shows only the fields that differ. */
export function storedSettingPanel(
  { words, language }: ConsolePageContext,
  stored: FormValues,
  typed?: FormValues,
): Html {
  const rows = Object.entries(consoleSetupWords[language].fields)
    .filter(([field]) => stored[field] !== typed?.[field])
    .map(([field, [label = '']]) => [label, stored[field] ? htmlCodeBlock(stored[field]) : words.none] as const);
  return htmlPanel(
    typed ? words.storedDifferences : words.storedNow,
    rows.length > 0 ? definitionList(rows) : emptyMessage(words.noDifferences),
  );
}
