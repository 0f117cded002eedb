import { z } from 'zod';
import { Problem } from '../../../base/problem.js';
import type { Models } from '../../../llm/models.js';
import { parseModelReply } from '../../../llm/parse-model-reply.js';
import type { PromptRenderer } from '../../../llm/prompt-renderer.js';
import type { DraftWarning } from '../draft-warning.js';
import type { SemanticModelDraft } from '../model-draft.js';
import { type Proposals, proposalParts } from './proposal-schema.js';

export interface DraftWriter {
  readonly models: Models;
  readonly prompts: PromptRenderer;
}

/** What both calls are shown. */
interface ProposalMaterial {
  readonly draft: SemanticModelDraft;
  readonly tables: string;
  readonly dialect: string;
  /** The keys of the metrics that come from the company's own SQL. */
  readonly fixed: readonly string[];
}

const noProposals: Proposals = {
  tables: [],
  joins: [],
  dimensions: [],
  metrics: [],
  funnels: [],
  retention: [],
  overviews: [],
};
const missingParts = { words: 'descriptions and synonyms', metrics: 'metrics, funnels and overviews' };

/** Two calls, so that each reply fits the default token limit. Neither depends on the other's reply. */
export async function requestProposals(
  { draft, tables, dialect, fixed }: ProposalMaterial,
  { models, prompts }: DraftWriter,
  onWarning: (warning: DraftWarning) => void,
): Promise<Proposals> {
  const list = (section: Readonly<Record<string, object>>): string =>
    Object.entries(section)
      .map(([key, entry]) =>
        JSON.stringify(
          { key, ...entry, note: undefined, description: undefined, fixed: fixed.includes(key) || undefined },
          (_, value) => (value === '' ? undefined : value),
        ),
      )
      .join('\n');
  const variables = { tables, dialect, metrics: list(draft.metrics), dimensions: list(draft.dimensions) };

  async function request(part: keyof typeof proposalParts): Promise<Partial<Proposals>> {
    const sections = Object.entries<z.ZodType>(proposalParts[part]);
    const replyOf = (entry: (schema: z.ZodType) => z.ZodType): z.ZodType<Record<string, unknown[] | undefined>> =>
      z.object(Object.fromEntries(sections.map(([name, schema]) => [name, z.array(entry(schema)).optional()])));
    try {
      const completion = await models.complete('writer', {
        messages: await prompts(`draft-${part}`, variables),
        schema: z.toJSONSchema(replyOf((schema) => schema)),
        signal: new AbortController().signal,
        thinking: 'usual',
      });
      // One entry in a wrong shape must not cost all the others.
      const reply = parseModelReply(
        completion,
        replyOf(() => z.unknown()),
      );
      return Object.fromEntries(
        sections.map(([name, schema]) => [
          name,
          (reply[name] ?? []).flatMap((entry) => schema.safeParse(entry).data ?? []),
        ]),
      );
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      onWarning({
        kind: 'failed_call',
        items: [],
        text: `The model's ${missingParts[part]} are missing. ${error.message}`,
      });
      return {};
    }
  }
  const [words, metrics] = await Promise.all([request('words'), request('metrics')]);
  return { ...noProposals, ...words, ...metrics };
}
