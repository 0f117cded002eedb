import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic as EditorDiagnostic, linter, lintGutter } from '@codemirror/lint';
import { EditorState } from '@codemirror/state';
import { EditorView, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import { createElement } from './element.js';
import { postForm, typeInto } from './post-form.js';

export interface YamlLineIssue {
  readonly field: string;
  readonly line: number;
  readonly text: string;
}

const highlighting = HighlightStyle.define([
  { tag: tags.propertyName, color: 'var(--link)' },
  { tag: tags.string, color: 'var(--up)' },
  { tag: tags.comment, color: 'var(--soft)' },
]);

const theme = EditorView.theme({
  '&': { maxHeight: '70vh', border: '1px solid var(--line)', borderRadius: '8px', overflow: 'hidden' },
  '&.cm-focused': { outline: '2px solid var(--accent)' },
  '.cm-scroller': { font: '0.84rem / 1.55 "Chinese", ui-monospace, Menlo, Consolas, monospace' },
  '.cm-content, .cm-gutter': { minHeight: '4.2rem' },
  '.cm-cursor': { borderLeftColor: 'var(--ink)' },
  '.cm-gutters, .cm-tooltip, .cm-panels': { backgroundColor: 'var(--sunk)', color: 'var(--soft)', border: 'none' },
  '.cm-activeLine, .cm-activeLineGutter': { backgroundColor: 'transparent' },
  '.cm-selectionBackground': { background: 'color-mix(in srgb, var(--accent) 25%, transparent) !important' },
  // The library's own marks are data: images, which the content security policy forbids.
  '.cm-lintRange-error': { backgroundImage: 'none', textDecoration: 'underline wavy var(--down)' },
  '.cm-lint-marker-error': { content: 'normal', borderRadius: '50%', background: 'var(--down)', scale: '0.7' },
});

/** The text area stays the form's field, and holds what the editor shows. */
function mountEditor(source: HTMLTextAreaElement): void {
  const label = source.closest('label') as HTMLLabelElement;
  const [host, faults] = [document.createElement('div'), document.createElement('div')];
  host.dataset.editor = source.name;
  label.after(host, faults);
  // In a shadow root the library adds its styles as a style sheet object. A <style> element would be blocked.
  const root = host.attachShadow({ mode: 'open' });

  async function lint({ state: { doc } }: EditorView): Promise<EditorDiagnostic[]> {
    const { form } = source;
    const reply = form?.dataset.lint && (await postForm(form, form.dataset.lint));
    if (!reply) return [];
    const issues = ((await reply.json()) as YamlLineIssue[]).filter(({ field }) => field === source.name);
    // The mistakes of the last save are in the page until the text changes.
    const saved = [...(host.parentElement?.querySelectorAll<HTMLElement>(':scope > .fault[data-line]') ?? [])];
    const shown = saved.map(({ dataset, textContent: text }) => ({ line: Number(dataset.line), text }));
    const found = shown.length > 0 ? [] : issues;
    faults.replaceChildren(...found.map(({ text }) => createElement('p', { className: 'fault', textContent: text })));
    return [...shown, ...found].map(({ line, text }) => {
      const { from, to, text: written } = doc.line(Math.min(line, doc.lines));
      return { from: from + Math.max(0, written.search(/\S/)), to, severity: 'error', message: text };
    });
  }

  const view: EditorView = new EditorView({
    root,
    parent: root,
    doc: source.value,
    extensions: [
      basicSetup,
      yaml(),
      theme,
      syntaxHighlighting(highlighting),
      placeholder(source.placeholder),
      linter(lint),
      lintGutter(),
      EditorState.readOnly.of(source.readOnly),
      EditorView.contentAttributes.of({ 'aria-label': label.querySelector('span')?.textContent ?? '' }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        for (const fault of host.parentElement?.querySelectorAll(':scope > .fault') ?? []) fault.remove();
        if (source.value !== state.doc.toString()) typeInto(source, state.doc.toString());
      }),
    ],
  });
  source.addEventListener('input', () => {
    if (source.value !== view.state.doc.toString())
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: source.value } });
  });
  label.addEventListener('click', (event) => {
    event.preventDefault();
    view.focus();
  });
  Object.assign(source, { className: 'behind-editor', tabIndex: -1, ariaHidden: 'true' });
  if (!source.autofocus && location.hash !== `#${source.name}`) return;
  const line = Number(host.parentElement?.querySelector<HTMLElement>('[data-line]')?.dataset.line ?? 1);
  const { from } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  source.autofocus = false;
  view.focus();
  view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
}

for (const source of document.querySelectorAll<HTMLTextAreaElement>('[data-yaml] textarea')) mountEditor(source);
