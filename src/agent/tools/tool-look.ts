import { digest } from '../../base/digest.js';
import { Problem, throwProblem } from '../../base/problem.js';
import type { Look } from '../looks/look.js';
import type { LookHandler } from '../looks/look-handler.js';
import { toPromptJson } from '../prompt/schema-prompt.js';
import { findOfferedTool, listOwnServers } from './offered-tools.js';

export type ToolLook = Extract<Look, { kind: 'tool' }>;

/** An approver must be able to read all of them on a card. */
const maxArgumentsLength = 1500;
const maxBriefLength = 600;

export function formatArguments(look: ToolLook): string {
  return toPromptJson(look.arguments ?? {});
}

export function hasTooLongArguments(look: ToolLook): boolean {
  return formatArguments(look).length > maxArgumentsLength;
}

export const toolLook: LookHandler<ToolLook> = {
  isOffered: (context) => listOwnServers(context).length > 0,
  names: ({ name }, context) =>
    listOwnServers(context).flatMap(([server, { allow }]) =>
      allow.some((tool) => name === `${server}.${tool}`) ? name : [],
    ),
  async run(look, context, { approvalId }) {
    const { toolServers, signal } = context;
    const { name, server, config, tool, readOnly } =
      (await findOfferedTool(look.name, context)) ?? throwProblem('look_name_unknown');
    if (hasTooLongArguments(look)) throw new Problem('tool_arguments_too_long', { max: maxArgumentsLength });
    if (!readOnly && !approvalId) throw new Problem('look_needs_approval');
    const call = { name: tool.name, arguments: look.arguments ?? {} };
    const { text, isError } = await (approvalId
      ? toolServers.callOnce(digest(approvalId, look), config, call, signal)
      : toolServers.read(config, call, signal));
    // As one JSON string, its text cannot pass for a part of the prompt.
    const quote = (output: string): string =>
      `The tool ${isError ? 'reported an error' : 'gave'}: ${toPromptJson(output)}`;
    return {
      text: quote(text),
      brief: quote(text.slice(0, maxBriefLength)),
      provenance: [{ kind: 'tool', server }],
      cited: [name],
    };
  },
};
