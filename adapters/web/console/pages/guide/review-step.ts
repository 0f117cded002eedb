import { consoleGuideWords } from '../../../../../cards/wording/web/console-guide.js';
import type { Agent } from '../../../../../src/agent/agent.js';
import {
  dimensionDefinitionText,
  metricDefinitionText,
} from '../../../../../src/semantic/metrics/metric-definition.js';
import type { NamedDefinition } from '../../../../../src/semantic/model.js';
import { pickLabel } from '../../../../../src/text/language.js';
import { type Html, type HtmlContent, html } from '../../html.js';
import type { ConsolePageContext } from '../../page.js';
import { buttonRow, consoleLink, htmlTable } from '../../widgets.js';
import { reportsBox } from './draft-steps.js';
import { guideForm, nextStepLink } from './guide-step.js';

export function renderReviewStep(context: ConsolePageContext, { name, model }: Agent, offersRedraft: boolean): Html {
  const { language } = context;
  const words = consoleGuideWords[language];
  const code = (text: string | undefined): HtmlContent => text && html`<code class="address">${text}</code>`;
  const named = ({ names }: NamedDefinition): Html => {
    const label = pickLabel(names, language);
    return html`<b>${label}</b><small>${names.filter((each) => each !== label).join(', ')}</small>`;
  };
  const section = (title: string, headers: readonly string[], rows: readonly HtmlContent[][], isOpen?: boolean): Html =>
    html`<details class="fold" ${isOpen && 'open'}><summary><b>${title}</b><small>${rows.length}</small></summary>${htmlTable(headers, rows, context.words.empty)}</details>`;
  const keys = (table: string, columns: readonly string[]): HtmlContent => code(`${table}.${columns.join(', ')}`);
  const gaps = Object.entries(words.gaps).map(([kind, sentence]) => {
    const numbers = context.values[kind]?.match(/\d+/g);
    return numbers && html`<p class="banner warn">${sentence(numbers.join(', '))}</p>`;
  });
  const redraft = [html`<small>${words.redraftHint}</small>`, buttonRow(html`<button>${words.redraft}</button>`)];
  return html`${gaps}
    ${buttonRow(
      nextStepLink(context, { step: 'match', agent: name }, true),
      consoleLink(words.change, 'semantic', { agent: name }, 'button'),
    )}
    ${offersRedraft && guideForm('redraft', { step: 'review', agent: name }, reportsBox(context, redraft))}
    ${section(
      words.metrics,
      [context.words.name, words.table, words.definition, ''],
      model.metrics.map((metric) => [
        named(metric),
        [...new Set(metric.parts.map(({ table }) => table))].join(', '),
        code(metricDefinitionText(metric)),
        buttonRow(consoleLink(context.words.edit, 'semantic/metric', { agent: name, key: metric.name }, 'button')),
      ]),
      true,
    )}
    ${section(
      words.joins,
      [words.from, words.to],
      model.joins.map(({ from, columns, to, references }) => [keys(from, columns), keys(to, references)]),
    )}
    ${section(
      words.tables,
      [words.table, words.date, words.filter],
      model.tables.map(({ name: table, time, filter }) => [
        table,
        code(time && `${time.table}.${time.column}`),
        code(filter),
      ]),
    )}
    ${section(
      words.dimensions,
      [context.words.name, words.table, words.definition],
      model.dimensions.map((dimension) => [
        named(dimension),
        dimension.table,
        code(dimensionDefinitionText(dimension)),
      ]),
    )}`;
}
