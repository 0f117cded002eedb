import { createElement, requireElement } from './element.js';
import { enhanceListField, enhancePairRows } from './list-fields.js';
import { postForm } from './post-form.js';
import { applyPicker } from './sql-pickers.js';

/** Each preview may scan a table, so it waits until typing stops. */
const previewDelayMs = 700;
const pickerDelayMs = 200;
/** The fields that decide what the pickers offer. */
const pickerSources = /^(table|tables|who|sql|pickedColumn|rows\.\d+\.key)$/;
const notPreviewed = /^(description|pickedColumn|confirmed)$/;

const form = requireElement<HTMLFormElement>('entry');
const preview = requireElement('preview');

/** Asks the server again once the chosen fields have changed. Only the latest reply is shown. */
function createRefresher(
  action: string,
  delayMs: number,
  counts: (name: string) => boolean,
  show: (reply?: DocumentFragment) => void,
): () => void {
  let asked: string | undefined;
  let timer: number | undefined;
  async function refresh(): Promise<void> {
    const state = JSON.stringify([...new FormData(form)].filter(([name, value]) => value && counts(name)));
    if (state === asked) return;
    asked = state;
    if (action === 'preview') preview.ariaBusy = 'true';
    const text = await (await postForm(form, `${form.dataset.address}/${action}`))?.text();
    if (state !== asked) return;
    if (text === undefined) asked = undefined;
    show(text === undefined ? undefined : createElement('template', { innerHTML: text }).content);
  }
  void refresh();
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(refresh, delayMs);
  };
}

function showPreview(reply?: DocumentFragment): void {
  const titleOf = (fold: Element): string | null | undefined => fold.querySelector('summary')?.textContent;
  const opened = [...preview.querySelectorAll('details[open]')].map(titleOf);
  preview.replaceChildren(reply ?? preview.dataset.failed ?? '');
  for (const fold of preview.querySelectorAll('details')) fold.open = opened.includes(titleOf(fold));
  preview.ariaBusy = 'false';
}

/** Takes the new choices of each list, and keeps what is picked. */
function showChoices(reply?: DocumentFragment): void {
  for (const fresh of reply?.querySelectorAll<HTMLElement>('datalist, select') ?? []) {
    const name = fresh.getAttribute('name');
    const shown = name ? form.elements.namedItem(name) : document.getElementById(fresh.id);
    if (!(shown instanceof HTMLElement)) continue;
    Object.assign(shown.dataset, fresh.dataset);
    const valuesOf = (list: HTMLElement): string =>
      [...list.querySelectorAll('option')].map(({ value, text }) => value + text).join();
    if (valuesOf(shown) === valuesOf(fresh)) continue;
    const picked = shown instanceof HTMLSelectElement ? shown.value : '';
    shown.replaceChildren(...fresh.children);
    if (shown instanceof HTMLSelectElement)
      shown.selectedIndex = Math.max(
        0,
        [...shown.options].findIndex(({ value }) => value === picked),
      );
  }
}

for (const field of form.querySelectorAll<HTMLElement>('[data-list]'))
  enhanceListField(field, form.dataset.removeLabel ?? '');
for (const rows of form.querySelectorAll<HTMLElement>('[data-pairs]')) enhancePairRows(rows);
const refreshers = [
  createRefresher('pickers', pickerDelayMs, (name) => pickerSources.test(name), showChoices),
  createRefresher('preview', previewDelayMs, (name) => !notPreviewed.test(name), showPreview),
];
document.addEventListener('input', ({ target }) => {
  if (target instanceof HTMLSelectElement) applyPicker(form, target);
  for (const refresh of refreshers) refresh();
});
