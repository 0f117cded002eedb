import { type GroupReaders, inOtherAgent, keepVisible, type Provenance } from '../provenance/provenance.js';
import type { StepContext } from '../step-context.js';
import { listOfferedTools } from '../tools/offered-tools.js';
import type { PromptPart } from './prompt.js';

const maxDescriptionLength = 400;
const maxSourceNames = 12;

interface ListedItem {
  readonly shown: object;
  readonly provenance: Provenance;
}

/** The other sources and the outside tools that the model may name. With `group`, those that everyone there may use. */
export async function listOutsideForPrompt(
  context: StepContext,
  group: GroupReaders | undefined,
): Promise<{ part: PromptPart; narrowed: boolean }> {
  const allSources = [...context.otherSources].map(([name, { agent, reader }]): ListedItem => {
    // With no description, the names of its metrics say what it is about.
    const metrics = agent.config.description
      ? []
      : reader.model.metrics.slice(0, maxSourceNames).map((metric) => metric.name);
    return {
      shown: { name, about: agent.config.description ?? metrics.join(', ') },
      provenance: inOtherAgent(
        name,
        metrics.map((metric) => ({ kind: 'metric', name: metric })),
      ),
    };
  });
  const allTools = (await listOfferedTools(context)).map(
    ({ name, server, tool }): ListedItem => ({
      shown: { name, about: tool.description?.slice(0, maxDescriptionLength), arguments: tool.inputSchema },
      provenance: [{ kind: 'tool', server }],
    }),
  );
  const keep = async (items: ListedItem[]): Promise<ListedItem[]> =>
    group ? keepVisible(items, ({ provenance }) => provenance, group) : items;
  const [sources, tools] = [await keep(allSources), await keep(allTools)];
  return {
    narrowed: sources.length + tools.length < allSources.length + allTools.length,
    part: {
      variables: { sources: sources.map(({ shown }) => shown), tools: tools.map(({ shown }) => shown) },
      provenance: [...sources, ...tools].flatMap(({ provenance }) => provenance),
    },
  };
}
