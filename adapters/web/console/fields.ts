import { chineseMistake } from '../../../cards/wording/mistakes.js';
import { problemText } from '../../../cards/wording/problems.js';
import type { Fault } from '../../../src/admin/refusal.js';
import { type Content, type Html, html } from './html.js';
import type { Call, Query } from './page.js';

/** What a form's fields are filled from. */
export type Filling = Pick<Call, 'values' | 'faults' | 'words' | 'language'>;

export interface Field {
  readonly name: string;
  readonly label: string;
  readonly hint?: string;
  readonly placeholder?: string;
  readonly required?: boolean;
  readonly readonly?: boolean;
}

export function input(form: Filling, field: Field & { type?: string; suggestions?: readonly string[] }): Html {
  const { name, type = 'text', suggestions } = field;
  const secret = type === 'password';
  const value = secret ? '' : form.values[name];
  const list =
    suggestions &&
    html`<datalist id="${name}-list">${suggestions.map((each) => html`<option value="${each}">`)}</datalist>`;
  return labelled(
    form,
    field,
    html`<input type="${type}" value="${value}" autocomplete="${secret ? 'new-password' : 'off'}"
      ${list && html`list="${name}-list"`} ${attributes(form, field)}>${list}`,
  );
}

export function textArea(form: Filling, field: Field & { code?: boolean }): Html {
  // A browser drops the newline that follows the tag, and so none of the text's own.
  return labelled(
    form,
    field,
    html`<textarea ${field.code && html`class="code" spellcheck="false" wrap="off"`} ${attributes(form, field)}>\n${form.values[field.name]}</textarea>`,
  );
}

/** A choice is a value, or a value and its label. */
export function select(form: Filling, field: Field, choices: readonly (string | readonly [string, string])[]): Html {
  const chosen = form.values[field.name] ?? '';
  const labels = new Map(choices.map((choice) => (typeof choice === 'string' ? [choice, choice] : choice)));
  // Left out, a choice that is no longer on offer would silently become the first one.
  if (chosen && !labels.has(chosen)) labels.set(chosen, chosen);
  const options = [...labels].map(
    ([value, label]) => html`<option value="${value}" ${value === chosen && 'selected'}>${label}</option>`,
  );
  return labelled(
    form,
    field,
    html`<select ${field.readonly && 'disabled'} ${attributes(form, field)}>${options}</select>`,
  );
}

export function hidden(values: Query): Html {
  return html`${Object.entries(values).map(([name, value]) => value && html`<input type="hidden" name="${name}" value="${value}">`)}`;
}

export function faultText({ words, language }: Pick<Filling, 'words' | 'language'>, fault: Fault): string {
  if ('reason' in fault) return words.reasons[fault.reason](fault.subject ?? '');
  if (language === 'en') return fault.message;
  const worded = chineseMistake(fault.message);
  return fault.code && worded === fault.message ? `${problemText(fault.code, language)} ${worded}` : worded;
}

function attributes({ faults }: Filling, { name, placeholder, required, readonly }: Field): Html {
  const faulty = faults.some(({ field }) => field === name);
  return html`name="${name}" placeholder="${placeholder}" ${required && 'required'} ${readonly && 'readonly'}
    ${faulty && html`aria-invalid="true" autofocus`}`;
}

function labelled(form: Filling, { name, label, hint }: Field, control: Content): Html {
  const lines = form.values[name]?.split('\n') ?? [];
  const faults = form.faults
    .filter(({ field }) => field === name)
    .map(
      (fault) =>
        html`<p class="fault">${fault.line && html`<b>${form.words.line(fault.line)}</b> `}${faultText(form, fault)}
          ${fault.line && html`<code>${lines[fault.line - 1]?.trim()}</code>`}</p>`,
    );
  return html`<div class="field"><label><span>${label}</span>${control}</label>${faults}${hint && html`<small>${hint}</small>`}</div>`;
}
