import { checkWho } from '../../access/grants/who.js';
import { isPersonReference } from '../../access/people/person.js';
import { findClosestMatch } from '../../base/closest-match.js';
import type { ConfigMistake } from '../../base/config-file/diagnostic.js';
import { problemMessage } from '../../base/problem.js';
import type { Config } from './config.js';

/** Bots may not use the names of the built-in channels. */
const builtInChannels = ['web', 'cli', 'api', 'mcp', 'console'] as const;

/** Finds references to undeclared names. Tables and columns are checked later, when a datasource is open. */
export function findReferenceMistakes(config: Config): ConfigMistake[] {
  const mistakes: ConfigMistake[] = [];
  const checkName = (path: PropertyKey[], name: string | undefined, kind: 'datasource' | 'agent'): void => {
    const known = Object.keys(config[`${kind}s`]);
    if (name === undefined || known.includes(name)) return;
    mistakes.push({ path, ...problemMessage(`${kind}_unknown`, { name, suggestion: findClosestMatch(name, known) }) });
  };
  const checkPeople = (path: PropertyKey[], references: readonly string[], groups: readonly string[]): void => {
    for (const [index, reference] of references.entries()) {
      if (isPersonReference(reference) || groups.includes(reference)) continue;
      const code = groups.length > 0 ? 'person_or_group_invalid' : 'person_invalid';
      mistakes.push({
        path: [...path, index],
        ...problemMessage(code, { name: reference, suggestion: findClosestMatch(reference, groups) }),
      });
    }
  };

  const groups = Object.keys(config.groups);
  for (const [name, agent] of Object.entries(config.agents)) {
    checkName(['agents', name, 'datasource'], agent.datasource, 'datasource');
    checkPeople(['agents', name, 'approval', 'approvers'], agent.approval.approvers, groups);
    for (const [server, { who }] of Object.entries(agent.tools))
      mistakes.push(
        ...checkWho(who, groups).map((cause) => ({ path: ['agents', name, 'tools', server, 'who'], ...cause })),
      );
    for (const [path, who] of Object.entries(agent.knowledgeWho ?? {}))
      mistakes.push(
        ...checkWho(who, groups).map((cause) => ({ path: ['agents', name, 'knowledgeWho', path], ...cause })),
      );
  }
  for (const [name, group] of Object.entries(config.groups)) {
    if (name === 'everyone') mistakes.push({ path: ['groups', name], ...problemMessage('everyone_is_built_in') });
    checkName(['groups', name, 'from', 'datasource'], group.from?.datasource, 'datasource');
    checkPeople(['groups', name, 'members'], group.members, []);
  }
  for (const [name, bot] of Object.entries(config.bots)) {
    if (builtInChannels.some((taken) => taken === name))
      mistakes.push({ path: ['bots', name], ...problemMessage('name_reserved') });
    for (const agent of [bot.agent].flat()) checkName(['bots', name, 'agent'], agent, 'agent');
  }
  for (const [index, agent] of config.playground.agents?.entries() ?? [])
    checkName(['playground', 'agents', index], agent, 'agent');
  if (config.redis && config.store.startsWith('sqlite:')) {
    mistakes.push({ path: ['redis'], ...problemMessage('redis_needs_shared_store') });
  }
  checkPeople(['admins'], config.admins, groups);
  return mistakes;
}
