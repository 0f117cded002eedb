import { consoleTaskWords } from '../../../../../cards/wording/web/console-tasks.js';
import { checkWho } from '../../../../../src/access/grants/who.js';
import { FormError } from '../../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../../src/app/config/config.js';
import type { KnowledgeReaders } from '../../../../../src/knowledge/readers.js';
import { hiddenFields, inputField } from '../../form-fields.js';
import { type Html, html } from '../../html.js';
import { type ConsolePageContext, consoleUrl } from '../../page.js';
import { statusTag } from '../../widgets.js';

export function splitNames(text: string = ''): string[] {
  return text.split(/[,，、]/).flatMap((name) => name.trim() || []);
}

/** Undefined for an empty field. */
export function readWho({ groups }: Config, { values }: ConsolePageContext, field: string): string[] | undefined {
  const who = splitNames(values[field]);
  const mistakes = checkWho(who, Object.keys(groups));
  if (mistakes.length > 0) throw new FormError(mistakes.map((mistake) => ({ field, ...mistake })));
  return who.length > 0 ? who : undefined;
}

export function whoField(context: ConsolePageContext, name: string, placeholder?: string): Html {
  const words = consoleTaskWords[context.language];
  return inputField(context, { name, label: words.readers, placeholder: placeholder ?? words.defaultReaders });
}

function ownWhoText({ rule }: KnowledgeReaders): string {
  return rule?.who.join(', ') ?? '';
}

/** Who may read something now, with a form to change that unless a file sets it. */
export function whoCell(context: ConsolePageContext, agent: string, readers: KnowledgeReaders): Html {
  const words = consoleTaskWords[context.language];
  const { target, who, rule } = readers;
  const tags = who?.length
    ? who.map((name) => statusTag(name))
    : statusTag(who ? words.nobody : words.defaultReaders, who && 'warn');
  if (rule?.fixed) return html`${tags}<small>${words.setInFile}</small>`;
  const refused =
    context.faults.length > 0 && context.values.path === target.path && context.values.name === target.name;
  const form = refused ? context : { ...context, values: { who: ownWhoText(readers) }, faults: [] };
  return html`<details ${refused && 'open'}><summary>${tags}</summary>
    <form class="filters" method="post" action="${consoleUrl('knowledge/who', { agent })}">
      ${hiddenFields({ ...target, revision: readers.revision })}${whoField(form, 'who', words.inheritReaders)}
      <button>${context.words.save}</button></form></details>`;
}
