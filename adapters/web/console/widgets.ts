import { hiddenFields } from './form-fields.js';
import { type Html, type HtmlContent, html } from './html.js';
import { type ConsolePageContext, type ConsoleQueryParams, consoleUrl } from './page.js';

export function htmlPanel(title: HtmlContent, body: HtmlContent): Html {
  return html`<section class="panel">${title && html`<h3>${title}</h3>`}${body}</section>`;
}

/** On a phone each row is a block, and each cell shows its header beside it. */
export function htmlTable(
  headers: readonly string[],
  rows: readonly (readonly HtmlContent[])[],
  whenEmpty: string,
): Html {
  if (rows.length === 0) return emptyMessage(whenEmpty);
  return html`<div class="scroll"><table>
    <thead><tr>${headers.map((header) => html`<th>${header}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell, at) => html`<td data-label="${headers[at]}">${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

export function emptyMessage(text: string): Html {
  return html`<p class="empty">${text}</p>`;
}

/** Leaves out those with no value. */
export function definitionList(pairs: readonly (readonly [label: string, value: HtmlContent])[]): Html {
  return html`<dl>${pairs.map(([label, value]) => (value || value === 0) && html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

export function statusTag(text: string, tone?: 'good' | 'warn' | 'bad'): Html {
  return html`<span class="tag ${tone}">${text}</span>`;
}

export function htmlCodeBlock(text: string): Html {
  return html`<pre><code>${text}</code></pre>`;
}

export function consoleLink(
  label: HtmlContent,
  path: string,
  query?: ConsoleQueryParams,
  style?: 'button' | 'button primary',
): Html {
  return html`<a class="${style}" href="${consoleUrl(path, query)}">${label}</a>`;
}

/** A row's links and buttons. */
export function buttonRow(...each: readonly HtmlContent[]): Html {
  return html`<div class="tools">${each}</div>`;
}

/** A link to this page for each agent. */
export function agentTabs(page: string, agents: readonly string[], current: string): Html {
  return buttonRow(
    agents.map((agent) => consoleLink(agent, page, { agent }, agent === current ? 'button primary' : 'button')),
  );
}

export function postButton(
  label: string,
  path: string,
  values: ConsoleQueryParams,
  style?: 'primary' | 'danger',
): Html {
  return html`<form method="post" action="${consoleUrl(path)}">${hiddenFields(values)}<button class="${style}">${label}</button></form>`;
}

/** A button that needs a second click to confirm. `warning` is shown between the two. */
export function postButtonWithConfirm(
  { words }: ConsolePageContext,
  label: string,
  path: string,
  values: ConsoleQueryParams,
  warning?: string,
): Html {
  return html`<details class="careful"><summary class="button">${label}</summary>${warning && html`<p>${warning}</p>`}${postButton(words.sure, path, values, 'danger')}</details>`;
}

/** Formats moments in the configured time zone, as `2026-03-01 08:00:00`. */
export function createTimeFormatter({ timezone: timeZone }: ConsolePageContext): (ms: number) => Html {
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  return (ms) => html`<time>${format.format(ms)}</time>`;
}

export function formatElapsedMs(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
