import escaped from 'escape-html';
import type { Block, Button, Card, ChartBlock, Field, Menu, TableBlock } from '../card.js';
import { clip } from './card-texts.js';
import { changeText } from './plain-text.js';

/** A page has no limits of its own to fit a card to, but nobody reads past these. */
const maxText = 20_000;
const maxCell = 300;

/** A card as an HTML fragment with no script, style or link. A control's value is in its `value` attribute. */
export function renderHtml(card: Card, chartUrl: (chart: ChartBlock) => string): string {
  const title = card.title ? `<h2>${text(card.title)}</h2>` : '';
  const blocks = card.blocks.map((block) => blockHtml(block, chartUrl)).join('');
  return `<article class="card ${card.tone}" lang="${card.language}">${title}${blocks}</article>`;
}

function blockHtml(block: Block, chartUrl: (chart: ChartBlock) => string): string {
  switch (block.kind) {
    case 'headline': {
      const { label, value, change } = block;
      const moved = change ? `<span class="change ${change.direction}">${text(changeText(block))}</span>` : '';
      return `<p class="headline"><span class="label">${text(label)}</span><strong>${text(value)}</strong>${moved}</p>`;
    }
    case 'text':
      return `<p class="text">${withSignsKept(text(block.text))}</p>`;
    case 'fields':
      return fieldsHtml(block.fields);
    case 'steps':
      return `<ol class="steps">${block.steps.map((step) => `<li class="${step.state}">${text(step.text)}</li>`).join('')}</ol>`;
    case 'link':
      return `<p><a href="${escaped(block.url)}">${text(block.label)}</a></p>`;
    case 'code':
      return codeHtml(block.code);
    case 'chart':
      return `<img class="chart" src="${escaped(chartUrl(block))}" alt="${text(block.alt)}">`;
    case 'table':
      return tableHtml(block);
    case 'notes':
      return `<ul class="notes">${block.notes.map((note) => `<li>${text(note)}</li>`).join('')}</ul>`;
    case 'fold':
      return `<details><summary>${text(block.title)}</summary>${fieldsHtml(block.fields)}${block.code ? codeHtml(block.code) : ''}</details>`;
    case 'controls':
      return `<div class="controls">${block.controls.map((control) => (control.kind === 'menu' ? menuHtml(control) : buttonHtml(control, 'button'))).join('')}</div>`;
    case 'input': {
      const hint = text(block.placeholder);
      const field = `<input name="input" required autocomplete="off" placeholder="${hint}" aria-label="${hint}">`;
      return `<form class="input">${field}${buttonHtml(block.submit, 'submit')}</form>`;
    }
  }
}

/** A browser may end a line between the minus and the ¥, and a fall then reads as a rise. */
function withSignsKept(html: string): string {
  return html.replace(/[-+]\p{Sc}\d/gu, '<span class="signed">$&</span>');
}

function tableHtml({ columns, rows, caption }: TableBlock): string {
  const row = (cells: readonly string[], tag: 'th' | 'td'): string =>
    `<tr>${cells.map((cell, i) => `<${tag} class="${columns[i]?.align ?? 'left'}">${text(cell, maxCell)}</${tag}>`).join('')}</tr>`;
  const head = row(
    columns.map(({ label }) => label),
    'th',
  );
  const table = `<table><thead>${head}</thead><tbody>${rows.map((cells) => row(cells, 'td')).join('')}</tbody></table>`;
  return `<figure><div class="scroll" tabindex="0">${table}</div>${caption ? `<figcaption>${text(caption)}</figcaption>` : ''}</figure>`;
}

function fieldsHtml(fields: readonly Field[]): string {
  return `<dl>${fields.map((field) => `<dt>${text(field.label)}</dt><dd>${text(field.text)}</dd>`).join('')}</dl>`;
}

function codeHtml(code: string): string {
  return `<pre><code>${text(code)}</code></pre>`;
}

function buttonHtml({ label, value, style }: Button, type: 'button' | 'submit'): string {
  return `<button type="${type}" class="${style ?? 'plain'}" value="${escaped(value)}">${text(label)}</button>`;
}

function menuHtml({ label, options }: Menu): string {
  const choices = options.map((option) => `<option value="${escaped(option.value)}">${text(option.label)}</option>`);
  return `<select aria-label="${text(label)}"><option value="" selected hidden>${text(label)}</option>${choices.join('')}</select>`;
}

function text(plain: string, limit: number = maxText): string {
  return escaped(clip(plain, limit));
}
