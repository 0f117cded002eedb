import { z } from 'zod';
import { exposedStatementSchema } from '../../access/data-exposure.js';

/** The reader's `grantsKey`. No grant can be tested on data that has been removed since, so only the same grants see it. */
const readWith = z.string().optional();

/** One thing that a prompt held, named so that code can tell later who may see it. It holds no stored value. */
const ownSourceSchema = z.discriminatedUnion('kind', [
  /** The names and comments of a table and some of its columns. */
  z.object({
    kind: z.literal('table'),
    name: z.string(),
    columns: z.array(z.string()).readonly(),
    /** Set if values of the columns were shown too. */
    readWith,
  }),
  z.object({ kind: z.enum(['metric', 'dimension', 'term', 'funnel', 'retention']), name: z.string() }),
  z.object({ kind: z.literal('example'), key: z.string(), readWith }),
  z.object({ kind: z.literal('knowledge'), reference: z.string() }),
  /** Anything that came from what a statement reads: rows, samples, probe results and database errors. */
  exposedStatementSchema.extend({
    kind: z.literal('rows'),
    /** The digest of the guarded SQL that read them. */
    key: z.string(),
    /** It reads a sensitive column unmasked. */
    personal: z.boolean(),
    /** Set if it stands for a sample of this table. */
    table: z.string().optional(),
    readWith,
  }),
  /** Anything that a person with this fingerprint can see. */
  z.object({ kind: z.literal('view'), fingerprint: z.string() }),
  /** The tools of one of the agent's MCP servers, and what they gave. */
  z.object({ kind: z.literal('tool'), server: z.string() }),
  /** `private`: words or files that the group was not shown. `unknown`: there is no record. */
  z.object({ kind: z.enum(['private', 'unknown']) }),
]);

const promptSourceSchema = z.discriminatedUnion('kind', [
  ...ownSourceSchema.options,
  /** Another agent of the chat: its name and description, and with `source` something of its own. */
  z.object({ kind: z.literal('agent'), agent: z.string(), source: ownSourceSchema.optional() }),
]);

/** All that the prompts behind some words held. The words are only for people who may see every source. */
export const provenanceSchema = z.array(promptSourceSchema).readonly();

export type PromptSource = Readonly<z.infer<typeof promptSourceSchema>>;
export type Provenance = readonly PromptSource[];

export const saidInPrivate: Provenance = [{ kind: 'private' }];
export const unknownProvenance: Provenance = [{ kind: 'unknown' }];

/** Each turn's record includes those of the turns that it was shown, so in a long thread it would grow without end. */
const maxSources = 2000;

/** What was stored with no record is for the asker alone. */
export function provenanceOf({ provenance }: { readonly provenance?: Provenance }): Provenance {
  return provenance ?? unknownProvenance;
}

export function mergeProvenance(...records: readonly Provenance[]): Provenance {
  const distinct = new Map(records.flat().map((source) => [JSON.stringify(source), source]));
  return distinct.size > maxSources ? unknownProvenance : [...distinct.values()];
}

/** The same sources, as those of another agent of the chat. */
export function inOtherAgent(agent: string, provenance: Provenance): Provenance {
  return [
    { kind: 'agent', agent },
    ...provenance.map((source) => (source.kind === 'agent' ? source : ({ kind: 'agent', agent, source } as const))),
  ];
}

/** A chat's readers, when the question was asked in a group. */
export interface GroupReaders {
  /** The question is a reply in a thread, so it is taken to be about that thread's last answer. */
  readonly isThreadReply: boolean;
  maySee(provenance: Provenance): Promise<boolean>;
}

export async function keepVisible<Item>(
  items: readonly Item[],
  sourcesOf: (item: Item) => Provenance,
  group: GroupReaders,
): Promise<Item[]> {
  const visible = await Promise.all(items.map((item) => group.maySee(sourcesOf(item))));
  return items.filter((_, at) => visible[at]);
}
