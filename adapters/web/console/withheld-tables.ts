import { consoleActivityWords } from '../../../cards/wording/web/console-activity.js';
import type { WithheldTables } from '../../../src/access/grants/withheld-tables.js';
import type { Language } from '../../../src/text/language.js';
import { type HtmlContent, html } from './html.js';
import { htmlPanel, htmlTable } from './widgets.js';

export function withheldTablesPanel(withheld: readonly WithheldTables[], language: Language): HtmlContent {
  const words = consoleActivityWords[language];
  const rows = withheld.map(({ grant, who, tables }) => [`#${grant + 1} ${who.join(', ')}`, tables.join(', ')]);
  return (
    rows.length > 0 &&
    htmlPanel(words.withheld, [
      html`<p class="banner">${words.howToOpen}</p>`,
      htmlTable([words.grants, words.table], rows, ''),
    ])
  );
}
