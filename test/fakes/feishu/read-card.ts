import { z } from 'zod';
import {
  emptyMessageContent,
  type FakeButton,
  type FakeMessageContent,
  stripZeroWidthSpaces,
} from '../chat/platform-state.js';

type Node = { tag: string } & Record<string, unknown>;

const words = (most = 100_000) =>
  z.strictObject({ tag: z.literal('plain_text'), content: z.string().min(1).max(most) });
const px = z.string().regex(/^\d+px( \d+px)*$/);
const colour = z.enum(['default', 'grey', 'blue', 'wathet', 'green', 'orange', 'red']);
const behaviors = z.array(z.strictObject({ type: z.literal('callback'), value: z.record(z.string(), z.unknown()) }));
const children = z.array(z.looseObject({ tag: z.string() }));

/** The properties of the components in use. Feishu refuses any that it does not know. */
const components: Record<string, z.ZodRawShape> = {
  div: {
    text: words().extend({
      text_size: z.enum(['heading-0', 'heading-1', 'heading-2', 'heading', 'normal', 'notation']).optional(),
      text_color: colour.optional(),
    }),
  },
  markdown: { content: z.string() },
  hr: {},
  img: { img_key: z.string(), alt: words(), scale_type: z.literal('fit_horizontal'), preview: z.boolean().optional() },
  table: {
    page_size: z.int().min(1).max(10),
    row_height: z.enum(['low', 'middle', 'high']).optional(),
    header_style: z.strictObject({ background_style: z.enum(['grey', 'none']), bold: z.boolean() }).optional(),
    columns: z
      .array(
        z.strictObject({
          name: z.string(),
          display_name: z.string(),
          data_type: z.literal('text'),
          horizontal_align: z.enum(['left', 'center', 'right']).optional(),
        }),
      )
      .min(1)
      .max(50),
    rows: z.array(z.record(z.string(), z.string())),
  },
  column_set: {
    flex_mode: z.enum(['none', 'flow']).optional(),
    horizontal_spacing: px.optional(),
    columns: children.min(1),
  },
  column: { width: z.enum(['auto', 'weighted']), weight: z.int().min(1).max(5).optional(), elements: children },
  collapsible_panel: {
    expanded: z.boolean(),
    header: z.strictObject({
      title: words(),
      icon: z.strictObject({ tag: z.literal('standard_icon'), token: z.string(), size: px }).optional(),
      icon_position: z.enum(['left', 'right', 'follow_text']).optional(),
      icon_expanded_angle: z.literal([-180, -90, 90, 180]).optional(),
    }),
    border: z.strictObject({ color: colour, corner_radius: px }).optional(),
    padding: px.optional(),
    elements: children,
  },
  button: {
    text: words(100),
    type: z.enum(['default', 'primary', 'danger', 'primary_filled']),
    behaviors: behaviors.or(z.tuple([z.strictObject({ type: z.literal('open_url'), default_url: z.url() })])),
    name: z.string().optional(),
    form_action_type: z.literal('submit').optional(),
  },
  select_static: {
    placeholder: words(100),
    options: z.array(z.strictObject({ text: words(), value: z.string() })).min(1),
    behaviors,
  },
  form: { name: z.string(), elements: children },
  input: {
    name: z.string(),
    placeholder: words(100),
    required: z.boolean().optional(),
    max_length: z.int().min(1).max(1000),
    width: z.enum(['default', 'fill']).optional(),
  },
};
const schemas = new Map(
  Object.entries(components).map(([tag, shape]) => [tag, z.strictObject({ tag: z.string(), ...shape })]),
);

const cardSchema = z.strictObject({
  schema: z.literal('2.0'),
  config: z.strictObject({
    update_multi: z.literal(true),
    width_mode: z.enum(['default', 'compact', 'fill']).optional(),
    enable_forward: z.boolean().default(true),
    summary: z.strictObject({ content: z.string() }).optional(),
  }),
  header: z.strictObject({ title: words(), template: colour }).optional(),
  body: z.strictObject({ elements: children }),
});

/** What a card shows. Throws what Feishu would refuse it for. */
export function readCard(content: string, imageOf: (key: string) => Buffer | undefined): FakeMessageContent {
  const card = cardSchema.parse(JSON.parse(content));
  const lines: string[] = card.header ? [card.header.title.content] : [];
  const folded: string[] = [];
  const buttons: FakeButton[] = [];
  const images: Buffer[] = [];
  const notification = card.config.summary?.content ?? '';
  const markup = markupIn(notification);
  const names: unknown[] = [];
  let tables = 0;

  function walk(node: Node, above: Node[]) {
    check(schemas.has(node.tag), `unknown tag ${node.tag}`);
    schemas.get(node.tag)?.parse(node);
    check(above.length <= 5, 'nested too deeply');
    check(above.length === 0 || !['table', 'form'].includes(node.tag), `${node.tag} must be at the root`);
    if (node.name) names.push(node.name);
    const show = (text: string) => {
      lines.push(text);
      if (above.some((parent) => parent.expanded === false)) folded.push(text);
    };
    const label = (key: string, from: object = node) => (from as Record<string, { content: string }>)[key].content;
    const inside = (node.elements ?? (node.tag === 'column_set' ? node.columns : [])) as Node[];
    if (node.tag === 'div' || node.tag === 'button') show(label('text'));
    if (node.placeholder) show(label('placeholder'));
    if (node.tag === 'collapsible_panel') show(label('title', node.header as object));
    if (node.tag === 'markdown') {
      const fenced = /^```\w*\n((?:(?!```)[\s\S])*)\n```$/.exec(String(node.content))?.[1];
      show(fenced ?? String(node.content));
      if (fenced === undefined) markup.push(...markupIn(String(node.content)));
    }
    if (node.tag === 'img') {
      const image = imageOf(String(node.img_key));
      check(image, 'ErrCode: 200570; card contains invalid image keys');
      images.push(image as Buffer);
    }
    if (node.tag === 'table') {
      check(++tables <= 3, 'ErrCode: 11310; card table number over limit');
      const columns = node.columns as { name: string; display_name: string }[];
      show(columns.map((column) => column.display_name).join('\t'));
      for (const row of node.rows as Record<string, string>[]) show(columns.map(({ name }) => row[name]).join('\t'));
    }
    if (node.tag === 'button') {
      const [{ default_url: url }] = node.behaviors as { default_url?: string }[];
      if (url) {
        markup.push(url);
        return show(url);
      }
      const field = (above.at(-1)?.elements as Node[] | undefined)?.find((sibling) => sibling.tag === 'input')?.name;
      const { value } = (node.behaviors as { value: { value: string } }[])[0].value;
      buttons.push({
        label: label('text'),
        value,
        kind: node.form_action_type ? 'submit' : 'button',
        raw: { ...node, field },
      });
    }
    for (const option of (node.options ?? []) as { value: string }[]) {
      show(label('text', option));
      buttons.push({ label: label('text', option), value: option.value, kind: 'option', raw: node });
    }
    if (node.tag === 'form')
      check(
        inside.some((child) => child.form_action_type && child.name),
        'form has no submit button',
      );
    for (const child of inside) walk(child, [...above, node]);
  }

  for (const element of card.body.elements) walk(element, []);
  check(countTags(card) <= 200, 'ErrCode: 11310; element exceeds the limit');
  check(new Set(names).size === names.length, 'names are not unique');
  return {
    ...emptyMessageContent,
    form: 'card',
    text: stripZeroWidthSpaces(lines.join('\n')),
    folded: stripZeroWidthSpaces(folded.join('\n')),
    notification: stripZeroWidthSpaces(notification),
    forwardable: card.config.enable_forward,
    buttons,
    images,
    markup,
    raw: card,
  };
}

/** What Feishu acts on in a text message or in Markdown. */
export function markupIn(text: string): string[] {
  return (
    text.match(/<\/?(at|a|b|i|u|s|font|person|link)\b[^>]*>|\]\([^)]*\)|https?:\/\/\S+|\*\*[^*]+\*\*|~~[^~]+~~/g) ?? []
  );
}

function countTags(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, child) => sum + countTags(child), 'tag' in value ? 1 : 0);
}

function check(condition: unknown, problem: string) {
  if (!condition) throw new Error(problem);
}
