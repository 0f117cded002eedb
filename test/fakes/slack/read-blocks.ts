import { z } from 'zod';
import {
  emptyMessageContent,
  type FakeButton,
  type FakeMessageContent,
  stripZeroWidthSpaces,
} from '../chat/platform-state.js';

const kind = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.literal(type), ...shape });
const block = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  kind(type, { block_id: z.string().max(255).optional(), ...shape });

const filled = (most: number) => z.string().min(1).max(most);
const plain = (most: number) => kind('plain_text', { text: filled(most), emoji: z.boolean().optional() });
const anyText = (most: number) =>
  z.union([plain(most), kind('mrkdwn', { text: filled(most), verbatim: z.boolean().optional() })]);
const run = kind('text', { text: z.string().min(1), style: z.strictObject({ bold: z.boolean() }).optional() });
const richText = block('rich_text', {
  elements: z.array(
    z.strictObject({ type: z.enum(['rich_text_section', 'rich_text_preformatted']), elements: z.array(run).min(1) }),
  ),
});
const section = block('section', {
  text: anyText(3000).optional(),
  fields: z.array(anyText(2000)).min(1).max(10).optional(),
});
const action_id = filled(255);
const control = z.discriminatedUnion('type', [
  kind('button', { action_id, text: plain(75), value: filled(2000), style: z.enum(['primary', 'danger']).optional() }),
  kind('static_select', {
    action_id,
    placeholder: plain(150),
    options: z
      .array(z.strictObject({ text: plain(75), value: filled(150) }))
      .min(1)
      .max(100),
  }),
]);

/** The blocks in use, with their documented limits. */
const blocksSchema = z
  .array(
    z.discriminatedUnion('type', [
      section,
      richText,
      block('header', { text: plain(150) }),
      block('context', { elements: z.array(anyText(3000)).min(1).max(10) }),
      block('image', { slack_file: z.strictObject({ id: z.string() }), alt_text: filled(2000) }),
      block('actions', { elements: z.array(control).min(1).max(25) }),
      block('input', {
        label: plain(2000),
        dispatch_action: z.boolean().optional(),
        element: kind('plain_text_input', { action_id, max_length: z.int().max(3000).optional() }),
      }),
      block('table', {
        column_settings: z
          .array(z.strictObject({ align: z.enum(['left', 'center', 'right']), is_wrapped: z.boolean() }))
          .max(20),
        rows: z
          .array(
            z
              .array(z.union([richText, kind('raw_text', { text: z.string().min(1) })]))
              .min(1)
              .max(20),
          )
          .max(100),
      }),
      block('container', {
        title: plain(150),
        is_collapsible: z.boolean().optional(),
        default_collapsed: z.boolean().optional(),
        child_blocks: z.array(section).min(1).max(10),
      }),
    ]),
  )
  .max(50);

type Block = z.infer<typeof blocksSchema>[number];
type Text = z.infer<ReturnType<typeof anyText>>;

/** What a message of blocks shows. Throws what Slack would refuse it for. */
export function readBlocks(json: string, imageOf: (id: string) => Buffer | undefined): FakeMessageContent {
  if (json.length > 13_000) throw new Error('msg_blocks_too_long');
  const blocks = blocksSchema.parse(JSON.parse(json));
  const markup: string[] = [];
  const buttons: FakeButton[] = [];
  const images: Buffer[] = [];
  const folded: string[] = [];
  const input = blocks.find((item) => item.type === 'input');
  const field = input && { block_id: input.block_id ?? 'auto', action_id: input.element.action_id };

  function read(text: Text) {
    if (text.type === 'plain_text') {
      markup.push(
        ...markupIn(text.text, { links: false, marks: false }),
        ...(text.emoji === false ? [] : (text.text.match(/:\w+:/g) ?? [])),
      );
      return decode(text.text);
    }
    // One fence or one bold run around the whole is the card's own layout.
    const code = /^```\n((?:(?!```)[\s\S])*)\n```$/.exec(text.text)?.[1];
    const inner = code ?? /^\*([^*\n]+)\*$/.exec(text.text)?.[1] ?? text.text;
    markup.push(...markupIn(inner, { links: !text.verbatim, marks: code === undefined }));
    return decode(inner);
  }

  function linesOf(item: Block, index: number): string[] {
    switch (item.type) {
      case 'section':
        if (!item.text && !item.fields) throw new Error('a section needs text or fields');
        return [...(item.text ? [item.text] : []), ...(item.fields ?? [])].map(read);
      case 'rich_text':
        return item.elements.map((part) => part.elements.map(({ text }) => text).join(''));
      case 'header':
        return [read(item.text)];
      case 'context':
        return item.elements.map(read);
      case 'input':
        return [read(item.label)];
      case 'image': {
        const image = imageOf(item.slack_file.id);
        if (!image) throw new Error(`invalid slack file [json-pointer:/blocks/${index}/slack_file]`);
        images.push(image);
        return [];
      }
      case 'table': {
        const cells = item.rows.map((row) =>
          row.map((cell) => (cell.type === 'raw_text' ? cell.text : linesOf(cell, index)[0])),
        );
        if (cells.flat().join('').length > 10_000) throw new Error('the table has too many characters');
        if (cells.some((row) => row.length !== cells[0].length)) throw new Error('uneven table rows');
        return cells.map((row) => row.join('\t'));
      }
      case 'container': {
        const inside = item.child_blocks.flatMap(linesOf);
        if (item.is_collapsible && item.default_collapsed) folded.push(...inside);
        return [read(item.title), ...inside];
      }
      case 'actions':
        if (new Set(item.elements.map((element) => element.action_id)).size < item.elements.length) {
          throw new Error('action ids are not unique');
        }
        return item.elements.flatMap((element) => {
          const raw = { ...element, block_id: item.block_id, field };
          const kind = element.type !== 'button' ? 'option' : blocks[index - 1]?.type === 'input' ? 'submit' : 'button';
          const found = (element.type === 'button' ? [element] : element.options).map(
            ({ text, value }): FakeButton => ({ label: read(text), value, kind, raw }),
          );
          buttons.push(...found);
          return [
            ...(element.type === 'button' ? [] : [read(element.placeholder)]),
            ...found.map(({ label }) => label),
          ];
        });
    }
  }

  if (blocks.filter((item) => item.type === 'table').length > 1) throw new Error('only_one_table_allowed');
  const text = stripZeroWidthSpaces(blocks.flatMap(linesOf).join('\n'));
  return {
    ...emptyMessageContent,
    form: 'card',
    text,
    folded: stripZeroWidthSpaces(folded.join('\n')),
    buttons,
    images,
    markup,
    raw: blocks,
  };
}

/** What Slack acts on in a text: control sequences always, and bare links and marks unless those are turned off. */
export function markupIn(text: string, { links, marks }: { links: boolean; marks: boolean }): string[] {
  return [
    ...(text.match(/<[^<>]+>/g) ?? []),
    ...((links && text.match(/https?:\/\/\S+|@(here|channel|everyone)\b/g)) || []),
    ...((marks && text.match(/(?<=^|\s)([*_~`])\S[^\n]*?\1(?=$|[\s.,])/g)) || []),
  ];
}

export const decode = (text: string) => text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
