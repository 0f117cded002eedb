import { createElement } from './element.js';
import { typeInto } from './post-form.js';

/** Shows a list as tags with a box that adds one. The text area, with an item on each line, stays the form's field. */
export function enhanceListField(field: HTMLElement, removeLabel: string): void {
  const source = field.querySelector('textarea') as HTMLTextAreaElement;
  const label = source.closest('label') as HTMLLabelElement;
  const tags = createElement('div', { className: 'tags' });
  const box = createElement('input', { placeholder: source.placeholder, autocomplete: 'off' });
  box.setAttribute('list', `${source.name}-list`);
  box.ariaInvalid = source.ariaInvalid;
  source.hidden = true;
  source.replaceWith(box);
  label.after(tags, source);

  const items = (): string[] => source.value.split('\n').filter(Boolean);
  const setItems = (next: readonly string[]): void => typeInto(source, [...new Set(next)].join('\n'));
  function add(): void {
    const typed = box.value.split(/[,，、]/).flatMap((item) => item.trim() || []);
    box.value = '';
    if (typed.length > 0) setItems([...items(), ...typed]);
  }
  function showTags(): void {
    tags.replaceChildren(
      ...items().map((item) => {
        const tag = createElement('button', {
          type: 'button',
          textContent: item,
          ariaLabel: `${removeLabel} ${item}`,
        });
        tag.addEventListener('click', () => setItems(items().filter((each) => each !== item)));
        return tag;
      }),
    );
  }
  box.addEventListener('keydown', (event) => {
    // Enter also ends the composing of Chinese text.
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    add();
  });
  // A new tag moves what is below it, so a click on Save that caused it would miss. The form adds it on submit.
  box.addEventListener('blur', ({ relatedTarget }) => !(relatedTarget instanceof HTMLButtonElement) && add());
  source.form?.addEventListener('submit', add);
  box.addEventListener('input', (event) => {
    const isPicked = !(event instanceof InputEvent) || event.inputType === 'insertReplacementText';
    if (isPicked) add();
  });
  source.addEventListener('input', showTags);
  showTags();
}

/** Keeps an empty row at the end. */
export function enhancePairRows(rows: HTMLElement): void {
  const controlsOf = (row: Element): HTMLInputElement[] => [...row.querySelectorAll<HTMLInputElement>('[name]')];
  rows.addEventListener('input', () => {
    const last = rows.lastElementChild as Element;
    if (!controlsOf(last).some(({ value }) => value)) return;
    const next = last.cloneNode(true) as Element;
    for (const control of controlsOf(next))
      Object.assign(control, { value: '', name: control.name.replace(/\d+/, (row) => String(Number(row) + 1)) });
    rows.append(next);
  });
}
