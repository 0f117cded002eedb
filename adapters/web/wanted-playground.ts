import { anyone } from '../../src/access/people.js';
import { suggestionsFor } from '../../src/agent/suggestions.js';
import { sourceOf } from '../../src/conversation/desk.js';
import type { Runtime } from '../../src/runtime.js';
import { calendarAt } from '../../src/time/calendar.js';
import type { Wanted } from '../hosts.js';
import { agentOfChat } from './chats.js';
import type { Login } from './login.js';
import type { PlaygroundOptions } from './options.js';
import { playgroundSurface } from './playground.js';

/** The playground for the config as it now is: its sample roles, and a plain member of `everyone`. */
export function wantedPlayground(runtime: Runtime, login: Login): Wanted {
  const { workspace, people, now } = runtime;
  const { playground, agents: declared } = workspace.config();
  const agents = playground.agents ?? Object.keys(declared);
  const roles = [
    ...Object.entries(playground.roles).map(([label, email]) => ({
      label,
      person: { id: `web:user:${email}`, name: label, email, memberOf: [], outsider: false },
    })),
    {
      label: { en: 'Any employee', 'zh-CN': '普通员工' },
      person: { ...anyone, id: 'web:user:anyone', name: 'Any employee' },
    },
  ];

  const starters: PlaygroundOptions['starters'] = async (name, personId, language) => {
    const agent = await workspace.agent(name);
    const { identity } = await people.identify(sourceOf(runtime, 'web'), personId);
    const reader = agent.samplerOf(identity);
    return suggestionsFor(
      { language },
      { reader, values: agent.catalog.valuesFor(reader), calendar: calendarAt(now(), workspace.config()) },
    );
  };
  return {
    name: 'web',
    settings: { agents, roles },
    defaultAgent: agentOfChat,
    open: async (context) => playgroundSurface(context, { login, roles, agents, starters, now }),
  };
}
