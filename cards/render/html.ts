import escaped from 'escape-html';
import type { Card, CardBlock, CardButton, CardField, CardMenu, ChartBlock, TableBlock } from '../card.js';
import { clipText } from './card-texts.js';
import { headlineChangeText, judgeChange } from './plain-text.js';

/** A web page has no size limit, but longer text is too long to read. */
const maxTextLength = 20_000;
const maxCellLength = 300;

/** Renders a card as an HTML fragment with no script or style. A control's value is in its `value` attribute. */
export function renderHtml(card: Card, chartUrl: (chart: ChartBlock) => string): string {
  const title = card.title ? `<h2>${textHtml(card.title)}</h2>` : '';
  const blocks = card.blocks.map((block) => blockHtml(block, chartUrl)).join('');
  return `<article class="card ${card.tone}" lang="${card.language}">${title}${blocks}</article>`;
}

function blockHtml(block: CardBlock, chartUrl: (chart: ChartBlock) => string): string {
  switch (block.kind) {
    case 'headline': {
      const { label, value, change } = block;
      const changeHtml = change
        ? `<span class="change ${judgeChange(block) ?? change.direction}">${textHtml(headlineChangeText(block))}</span>`
        : '';
      return `<p class="headline"><span class="label">${textHtml(label)}</span><strong>${figureHtml(value)}</strong>${changeHtml}</p>`;
    }
    case 'text':
      return `<p class="text">${keepSignWithAmount(textHtml(block.text))}</p>`;
    case 'fields':
      return fieldsHtml(block.fields);
    case 'steps':
      return `<ol class="steps">${block.steps.map((step) => `<li class="${step.state}">${textHtml(step.text)}</li>`).join('')}</ol>`;
    case 'link':
      return `<p><a href="${escaped(block.url)}">${textHtml(block.label)}</a></p>`;
    case 'code':
      return codeHtml(block.code);
    case 'chart':
      return `<img class="chart" src="${escaped(chartUrl(block))}" alt="${textHtml(block.alt)}">`;
    case 'table':
      return tableHtml(block);
    case 'notes':
      return `<ul class="notes">${block.notes.map((note) => `<li>${textHtml(note)}</li>`).join('')}</ul>`;
    case 'collapsible':
      return `<details><summary>${textHtml(block.title)}</summary>${fieldsHtml(block.fields)}${block.code ? codeHtml(block.code) : ''}</details>`;
    case 'controls':
      return `<div class="controls">${block.controls.map((control) => (control.kind === 'menu' ? menuHtml(control) : buttonHtml(control, 'button'))).join('')}</div>`;
    case 'input': {
      const hint = textHtml(block.placeholder);
      const field = `<input name="input" required autocomplete="off" placeholder="${hint}" aria-label="${hint}">`;
      return `<form class="input">${field}${buttonHtml(block.submit, 'submit')}</form>`;
    }
  }
}

/** A browser may break the line between the minus sign and the ¥, which makes a decrease look like an increase. */
function keepSignWithAmount(html: string): string {
  return html.replace(/[-+]\p{Sc}\d/gu, '<span class="signed">$&</span>');
}

/** Keeps each number on one line, with its sign and its unit. The words around it may wrap. */
function figureHtml(value: string): string {
  return clipText(value, maxTextLength)
    .split(/([-+]?\p{Sc}?\d[\d,.]*[%KMB万亿]?)/u)
    .map((part, index) => (index % 2 ? `<span class="signed">${escaped(part)}</span>` : escaped(part)))
    .join('');
}

function tableHtml({ columns, rows, caption }: TableBlock): string {
  const row = (cells: readonly string[], tag: 'th' | 'td'): string =>
    `<tr>${cells.map((cell, i) => `<${tag} class="${columns[i]?.align ?? 'left'}">${textHtml(cell, maxCellLength)}</${tag}>`).join('')}</tr>`;
  const head = row(
    columns.map(({ label }) => label),
    'th',
  );
  const table = `<table><thead>${head}</thead><tbody>${rows.map((cells) => row(cells, 'td')).join('')}</tbody></table>`;
  return `<figure><div class="scroll" tabindex="0">${table}</div>${caption ? `<figcaption>${textHtml(caption)}</figcaption>` : ''}</figure>`;
}

function fieldsHtml(fields: readonly CardField[]): string {
  return `<dl>${fields.map((field) => `<dt>${textHtml(field.label)}</dt><dd>${textHtml(field.text)}</dd>`).join('')}</dl>`;
}

function codeHtml(code: string): string {
  return `<pre><code>${textHtml(code)}</code></pre>`;
}

function buttonHtml({ label, value, style }: CardButton, type: 'button' | 'submit'): string {
  return `<button type="${type}" class="${style ?? 'plain'}" value="${escaped(value)}">${textHtml(label)}</button>`;
}

function menuHtml({ label, options }: CardMenu): string {
  const choices = options.map(
    (option) => `<option value="${escaped(option.value)}">${textHtml(option.label)}</option>`,
  );
  return `<select aria-label="${textHtml(label)}"><option value="" selected hidden>${textHtml(label)}</option>${choices.join('')}</select>`;
}

function textHtml(plain: string, limit: number = maxTextLength): string {
  return escaped(clipText(plain, limit));
}
