import { createElement } from './element.js';

/** A shorter table can be read at a glance. */
const minRowsToFilter = 15;

for (const body of document.querySelectorAll('tbody')) {
  if (body.rows.length < minRowsToFilter) continue;
  const rows = [...body.rows].map((row) => ({
    row,
    text: [...row.cells].map((cell) => cell.textContent?.toLowerCase()).join('\n'),
  }));
  const label = document.body.dataset.filter;
  const input = createElement('input', {
    type: 'search',
    placeholder: label,
    ariaLabel: label,
  });
  input.addEventListener('input', () => {
    const wanted = input.value.trim().toLowerCase();
    for (const { row, text } of rows) row.hidden = !text.includes(wanted);
  });
  body.closest('figure')?.prepend(input);
}
