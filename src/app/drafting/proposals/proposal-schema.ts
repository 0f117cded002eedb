import { z } from 'zod';

const text = z.string().trim().min(1).max(1000);
const texts = z.array(text);
const key = z.string().regex(/^[\p{L}\p{N}_]{1,80}$/u);
const format = z.enum(['number', 'currency', 'percent']);
const naming = { names: texts.optional(), description: text.optional() };
const values = z.record(z.string(), texts).optional();
const step = { table: text, who: text.optional(), filter: text.optional(), time: text.optional() };

const column = z.object({
  column: text,
  ...naming,
  values,
  format: format.optional(),
  unit: text.optional(),
  scale: z.number().positive().optional(),
});

/** The entries that each of the two calls may reply with. None can hide rows or unmask a column. */
export const proposalParts = {
  words: {
    tables: z.object({
      table: text,
      ...naming,
      time: text.optional(),
      title: text.optional(),
      details: texts.optional(),
      columns: z.array(column).optional(),
    }),
    joins: z.object({ table: text, column: text, to: text, key: text }),
    dimensions: z.object({
      key,
      ...naming,
      table: text.optional(),
      sql: text.optional(),
      via: text.optional(),
      values,
      drop: z.boolean().optional(),
    }),
  },
  metrics: {
    metrics: z.object({
      key,
      ...naming,
      table: text.optional(),
      sql: text.optional(),
      filter: z.string().max(1000).optional(),
      time: text.optional(),
      overTime: z.enum(['last', 'average']).optional(),
      between: texts.optional(),
      includesEnd: z.boolean().optional(),
      per: text.optional(),
      having: text.optional(),
      formula: text.optional(),
      target: key.optional(),
      better: z.enum(['higher', 'lower']).optional(),
      format: format.optional(),
      unit: text.optional(),
      drop: z.boolean().optional(),
    }),
    funnels: z.object({
      key,
      names: texts,
      who: text,
      within: text.optional(),
      steps: z.array(z.object({ names: texts, ...step })),
    }),
    retention: z.object({ key, names: texts, who: text, start: z.object(step), back: z.object(step) }),
    overviews: z.object({ key, names: texts, metrics: texts, by: texts.optional() }),
  },
};

type ProposalSchemas = (typeof proposalParts)['words'] & (typeof proposalParts)['metrics'];

export type Proposals = { readonly [Section in keyof ProposalSchemas]: readonly z.output<ProposalSchemas[Section]>[] };
