import { fileOf } from '../cards/export-file.js';
import { cardOf } from '../cards/reply-card.js';
import type { Channel } from '../src/conversation/channel.js';
import type { Surface } from './surface.js';

/** Gives the core a surface to talk through: its replies become cards and files. */
export function cardChannel(surface: Surface, defaultAgent: Channel['defaultAgent']): Channel {
  return {
    directory: surface.directory,
    defaultAgent,
    async send(reply, place, options) {
      if (reply.content.kind !== 'file') return surface.send(cardOf(reply), place, options);
      await surface.sendFile(await fileOf(reply.content, reply.language), place, options);
      return undefined;
    },
    update: (reply, message) => surface.update(cardOf(reply), message),
  };
}
