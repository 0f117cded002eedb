import type { FastifyRequest } from 'fastify';
import { mayUseAgent } from '../../../src/agent/agent-config.js';
import type { Config } from '../../../src/app/config/config.js';
import { requireChannel } from '../../../src/conversation/bot-channel.js';
import { authenticateEmployee, type EmployeeLoginServices } from '../employee-login.js';
import type { PlaygroundOptions } from './options.js';

/** The agents of a bot's unbound chats. One that is only bound to a group stays with that group. */
export function listBotAgents({ bots }: Config, bot: string): string[] {
  return [bots[bot]?.agent ?? []].flat();
}

/** On the web an employee is the same person as on their platform, and asks the agents of its direct chat. */
export function employeeOptions(
  services: EmployeeLoginServices,
): Pick<PlaygroundOptions, 'authenticateEmployee' | 'findEmployee'> {
  const { getConfig, channels } = services;
  return {
    async authenticateEmployee(request: FastifyRequest) {
      const employee = await authenticateEmployee(request, services);
      if (!employee) return undefined;
      const { identity, bot } = employee;
      const config = getConfig();
      return {
        bot,
        roles: [{ label: identity.name ?? identity.email ?? identity.id, person: identity }],
        agents: listBotAgents(config, bot).filter(
          (name) => config.agents[name] && mayUseAgent(identity, config.agents[name]),
        ),
      };
    },
    async findEmployee(id) {
      const config = getConfig();
      const bots = Object.keys(config.bots).filter((bot) => id.startsWith(`${config.bots[bot]?.platform}:`));
      const found = await Promise.allSettled(
        bots.map(async (bot) => {
          const person = await requireChannel(channels, bot).directory.person(id);
          return { person, bot, agents: listBotAgents(config, bot) };
        }),
      );
      // To a bot of another workspace or app, a member looks like an outsider.
      const known = found.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
      const employee = known.find(({ person }) => !person.outsider) ?? (known.length === bots.length && known[0]);
      if (!employee) throw new Error('No directory knows this person.');
      return employee;
    },
  };
}
