import escaped from 'escape-html';

/** Markup that is safe to send. Only `html` and `trustedHtml` create it. */
export interface Html {
  readonly [markup]: string;
}

export type HtmlContent = Html | string | number | false | null | undefined | readonly HtmlContent[];

const markup = Symbol('markup');

/** A template that escapes every value but other markup. Attributes must be in quotes. */
export function html(parts: TemplateStringsArray, ...values: readonly HtmlContent[]): Html {
  return trustedHtml(String.raw({ raw: parts }, ...values.map(htmlToString)));
}

/** Marks text as safe without escaping it. Use only for the output of a renderer that already escapes. */
export function trustedHtml(text: string): Html {
  return { [markup]: text };
}

export function htmlToString(content: HtmlContent): string {
  if (content === false || content === null || content === undefined) return '';
  if (typeof content !== 'object') return escaped(String(content));
  return markup in content ? content[markup] : content.map(htmlToString).join('');
}
