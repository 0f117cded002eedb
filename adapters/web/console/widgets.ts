import { hidden } from './fields.js';
import { type Content, type Html, html } from './html.js';
import { address, type Call, type Query } from './page.js';

export function panel(title: Content, body: Content): Html {
  return html`<section class="panel">${title && html`<h3>${title}</h3>`}${body}</section>`;
}

export function table(heads: readonly string[], rows: readonly (readonly Content[])[], whenEmpty: string): Html {
  if (rows.length === 0) return empty(whenEmpty);
  return html`<div class="scroll"><table>
    <thead><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

export function empty(text: string): Html {
  return html`<p class="empty">${text}</p>`;
}

/** Leaves out those with no value. */
export function facts(pairs: readonly (readonly [label: string, value: Content])[]): Html {
  return html`<dl>${pairs.map(([label, value]) => (value || value === 0) && html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

export function tag(text: string, tone?: 'good' | 'warn' | 'bad'): Html {
  return html`<span class="tag ${tone}">${text}</span>`;
}

export function code(text: string): Html {
  return html`<pre><code>${text}</code></pre>`;
}

export function link(label: Content, path: string, query?: Query, look?: 'button' | 'button primary'): Html {
  return html`<a class="${look}" href="${address(path, query)}">${label}</a>`;
}

/** A row's links and buttons. */
export function tools(...each: readonly Content[]): Html {
  return html`<div class="tools">${each}</div>`;
}

export function postButton(label: string, path: string, values: Query, look?: 'primary' | 'danger'): Html {
  return html`<form method="post" action="${address(path)}">${hidden(values)}<button class="${look}">${label}</button></form>`;
}

/** Takes a second click. */
export function carefulButton({ words }: Call, label: string, path: string, values: Query): Html {
  return html`<details class="careful"><summary class="button">${label}</summary>${postButton(words.sure, path, values, 'danger')}</details>`;
}

/** Formats moments in the configured time zone, as `2026-03-01 08:00:00`. */
export function clockOf({ desk }: Call): (ms: number) => Html {
  const timeZone = desk.workspace.config().timezone;
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  return (ms) => html`<time>${format.format(ms)}</time>`;
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
