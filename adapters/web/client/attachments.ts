import { element } from './element.js';
import { showStatus } from './server.js';

const picker = element<HTMLInputElement>('picker');
const list = element('attached');
const dropZone = element('drop');
let attached: readonly File[] = [];

element('attach').addEventListener('click', () => picker.click());
picker.addEventListener('change', () => {
  attach([...(picker.files ?? [])]);
  picker.value = '';
});

document.addEventListener('dragenter', ({ dataTransfer }) => {
  dropZone.hidden = !dataTransfer?.types.includes('Files');
});
// Once shown it covers the page, so it hears the rest of the drag.
dropZone.addEventListener('dragover', (event) => event.preventDefault());
dropZone.addEventListener('dragleave', () => (dropZone.hidden = true));
dropZone.addEventListener('drop', (event) => {
  event.preventDefault();
  dropZone.hidden = true;
  attach([...(event.dataTransfer?.files ?? [])]);
});

export function attachedFiles(): readonly File[] {
  return attached;
}

export function detach(files: readonly File[]): void {
  show(attached.filter((file) => !files.includes(file)));
}

/** A file takes the place of an attached one of the same name. */
function attach(files: readonly File[]): void {
  const all = [...attached.filter(({ name }) => !files.some((file) => file.name === name)), ...files];
  const bytes = all.reduce((sum, { size }) => sum + size, 0);
  const fits = bytes <= Number(picker.dataset.bytes) && all.length <= Number(picker.dataset.files);
  showStatus(fits ? undefined : 'too-large');
  if (fits) show(all);
  element('question').focus();
}

function show(files: readonly File[]): void {
  attached = files;
  list.replaceChildren(...files.map(chipOf));
}

function chipOf(file: File): HTMLButtonElement {
  const chip = Object.assign(document.createElement('button'), {
    type: 'button',
    ariaLabel: `${list.dataset.remove} ${file.name}`,
    onclick: () => {
      detach([file]);
      showStatus();
    },
  });
  chip.append(Object.assign(document.createElement('span'), { textContent: file.name }));
  return chip;
}
