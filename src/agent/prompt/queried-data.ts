import { recallSources } from '../provenance/list-sources.js';
import { provenanceOf } from '../provenance/provenance.js';
import { mayReadValuesForModel } from '../query/value-visibility.js';
import { questionWords } from '../request-texts.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { narrowBriefing } from './group-material.js';
import type { PromptPart } from './prompt.js';
import { formatSchemaPrompt } from './schema-prompt.js';

/** The tables that a query reads, with the definitions on them. It adds nothing that would make an open answer private. */
export async function describeQueriedData(
  tables: readonly string[],
  state: AgentState,
  context: StepContext,
): Promise<PromptPart> {
  const { agent, reader, contextTokens } = context;
  const options = { keepTables: tables, values: mayReadValuesForModel(context), contextTokens };
  const recalled = await agent.catalog.recall(questionWords(state), reader, options);
  const isRead = ({ table }: { readonly table: string }): boolean => tables.includes(table);
  const own = {
    tables: recalled.tables.filter(({ name }) => tables.includes(name)),
    joins: recalled.joins.filter(({ from, to }) => tables.includes(from) && tables.includes(to)),
    profiles: recalled.profiles.filter(isRead),
    metrics: recalled.metrics.filter(({ parts }) => parts.every(isRead)),
    dimensions: recalled.dimensions.filter(isRead),
    terms: recalled.terms,
    examples: [],
  };
  const group = await context.getGroup();
  const isOpen = group !== undefined && (await group.maySee(provenanceOf(state.interpretation)));
  const briefing = isOpen ? await narrowBriefing(own, group, reader) : own;
  return {
    variables: { schema: formatSchemaPrompt(briefing, reader) },
    provenance: recallSources({ ...briefing, mentioned: [] }, reader),
  };
}
