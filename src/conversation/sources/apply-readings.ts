import type { Agent } from '../../agent/agent.js';
import type { FileReadings } from '../../datasources/file/readings.js';
import type { AnswerRequest } from '../answer-request.js';

/** The agent with its files read as the person has said in this thread, or when they made this schedule. */
export async function applyReadings(
  agent: Agent,
  { threadContext, schedule, readings: latest }: AnswerRequest,
): Promise<{ agent: Agent; readings?: FileReadings }> {
  const memory = threadContext.own?.memory;
  const readings = { ...schedule?.readings, ...(memory?.agent === agent.key && memory.readings), ...latest };
  if (Object.keys(readings).length === 0) return { agent };
  const apply = async (each: Agent): Promise<Agent> => (await each.fileReadings?.choose(readings)) ?? each;
  const others = await Promise.all(
    [...(agent.otherSources ?? [])].map(async ([name, other]) => [name, await apply(other)] as const),
  );
  return { agent: { ...(await apply(agent)), otherSources: agent.otherSources && new Map(others) }, readings };
}
