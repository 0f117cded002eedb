import { typeInto } from './post-form.js';

/** Writes what was picked into the field that the picker belongs to. Other selects are left alone. */
export function applyPicker(form: HTMLFormElement, picker: HTMLSelectElement): void {
  const { insert, condition, column = '' } = picker.dataset;
  const field = form.elements.namedItem(insert ?? condition ?? '');
  if (!(field instanceof HTMLTextAreaElement) || !picker.value) return;
  if (condition) typeInto(field, withCondition(field.value.trim(), column, picker.value));
  else {
    const whole = field.value.trim() ? undefined : picker.selectedOptions[0]?.dataset.whole;
    field.setRangeText(whole ?? picker.value, field.selectionStart, field.selectionEnd, 'end');
    typeInto(field, field.value);
  }
  picker.value = '';
}

/** A second value of the column that was picked last joins the first in a list. */
function withCondition(text: string, column: string, literal: string): string {
  const own = literal === 'NULL' ? `${column} IS NULL` : `${column} = ${literal}`;
  if (!text) return own;
  if (/\bor\b/i.test(text) && !/^\(.*\) AND [^()]*(\([^()]*\))?$/s.test(text)) return `(${text}) AND ${own}`;
  const [last = '', ...earlier] = text.split(' AND ').reverse();
  const [, one, several] =
    (last.startsWith(column) && /^ (?:= ('(?:[^']|'')*'|\S+)|IN \((.*)\))$/s.exec(last.slice(column.length))) || [];
  const listed = one ?? several;
  if (!listed || literal === 'NULL') return `${text} AND ${own}`;
  return [...earlier.reverse(), `${column} IN (${listed}, ${literal})`].join(' AND ');
}
