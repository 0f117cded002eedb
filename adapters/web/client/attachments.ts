import { createElement, requireElement } from './element.js';
import { showStatus } from './server.js';

const picker = requireElement<HTMLInputElement>('picker');
const list = requireElement('attached');
const dropZone = requireElement('drop');
let attached: readonly File[] = [];

requireElement('attach').addEventListener('click', () => picker.click());
picker.addEventListener('change', () => {
  addAttachments([...(picker.files ?? [])]);
  picker.value = '';
});

document.addEventListener('dragenter', ({ dataTransfer }) => {
  dropZone.hidden = !dataTransfer?.types.includes('Files');
});
// Once visible, the drop zone covers the page and receives the remaining drag events.
dropZone.addEventListener('dragover', (event) => event.preventDefault());
dropZone.addEventListener('dragleave', () => (dropZone.hidden = true));
dropZone.addEventListener('drop', (event) => {
  event.preventDefault();
  dropZone.hidden = true;
  addAttachments([...(event.dataTransfer?.files ?? [])]);
});

export function attachedFiles(): readonly File[] {
  return attached;
}

export function removeAttachments(files: readonly File[]): void {
  renderAttachments(attached.filter((file) => !files.includes(file)));
}

/** A file takes the place of an attached one of the same name. */
function addAttachments(files: readonly File[]): void {
  const all = [...attached.filter(({ name }) => !files.some((file) => file.name === name)), ...files];
  const bytes = all.reduce((sum, { size }) => sum + size, 0);
  const fits = bytes <= Number(picker.dataset.bytes) && all.length <= Number(picker.dataset.files);
  showStatus(fits ? undefined : 'too-large');
  if (fits) renderAttachments(all);
  requireElement('question').focus();
}

function renderAttachments(files: readonly File[]): void {
  attached = files;
  list.replaceChildren(...files.map(createFileChip));
}

function createFileChip(file: File): HTMLButtonElement {
  const chip = createElement('button', {
    type: 'button',
    ariaLabel: `${list.dataset.remove} ${file.name}`,
    onclick: () => {
      removeAttachments([file]);
      showStatus();
    },
  });
  chip.append(createElement('span', { textContent: file.name }));
  return chip;
}
