import { z } from 'zod';

const keywords = z.string().min(1).max(200);

/** What a model may ask to see before it answers. A new kind needs a schema here and a row in `look-handlers.ts`. */
export const lookSchemas = {
  /** `of` is `table.column` or a dimension. */
  values: z.object({ kind: z.literal('values'), of: keywords, containing: z.string().max(200).optional() }),
  rows: z.object({ kind: z.literal('rows'), sql: z.string().min(1) }),
  tables: z.object({ kind: z.literal('tables'), about: keywords }),
  knowledge: z.object({ kind: z.literal('knowledge'), about: keywords }),
  /** The tables and definitions of another agent of the chat. */
  source: z.object({ kind: z.literal('source'), name: keywords, about: keywords }),
  /** `name` is `server.tool`. */
  tool: z.object({ kind: z.literal('tool'), name: keywords, arguments: z.looseObject({}).optional() }),
};

type LookSchema = (typeof lookSchemas)[keyof typeof lookSchemas];

export const lookSchema = z.discriminatedUnion('kind', Object.values(lookSchemas) as [LookSchema, ...LookSchema[]]);

/** The looks of one reply. What they found is never stored, so a resumed turn looks again under the current grants. */
export const lookRoundSchema = z.object({
  looks: z.array(lookSchema).readonly(),
  /** How many failed replies came before it. */
  afterAttempts: z.int(),
  /** Its prompt held only what the whole group may see. */
  narrowed: z.boolean(),
});

export type Look = z.infer<typeof lookSchema>;
export type LookKind = Look['kind'];
export type LookRound = Readonly<z.infer<typeof lookRoundSchema>>;

/** What a card says is being looked at. The names come from the schema or the semantic model, never from a reply. */
export interface LookSubject {
  readonly kind: LookKind;
  readonly names: readonly string[];
}
