import escaped from 'escape-html';

/** Markup that is safe to send. Only `html` and `trusted` make it. */
export interface Html {
  readonly [markup]: string;
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

const markup = Symbol('markup');

/** A template that escapes every value but other markup. Attributes must be in quotes. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Html {
  return trusted(String.raw({ raw: parts }, ...values.map(rendered)));
}

/** For what another escaping renderer has made. */
export function trusted(text: string): Html {
  return { [markup]: text };
}

export function rendered(content: Content): string {
  if (content === false || content === null || content === undefined) return '';
  if (typeof content !== 'object') return escaped(String(content));
  return markup in content ? content[markup] : content.map(rendered).join('');
}
