import { notesOf } from '../cards/answer-card.js';
import { fileOf } from '../cards/export-file.js';
import { cardOf } from '../cards/reply-card.js';
import { conversationWords } from '../cards/wording/conversation.js';
import type { Channel } from '../src/conversation/channel.js';
import type { Surface, SurfaceContext } from './surface.js';

/** Gives the core a surface to talk through: its replies become cards and files. */
export function cardChannel(
  surface: Surface,
  defaultAgent: Channel['defaultAgent'],
  rasterize: SurfaceContext['rasterize'],
): Channel {
  return {
    directory: surface.directory,
    defaultAgent,
    download: surface.download,
    filesIn: surface.filesIn,
    acknowledge: surface.acknowledge,
    progressIntervalMs: surface.progressIntervalMs,
    notify: async (personId, language, place, options) =>
      surface.mention?.(personId, conversationWords[language].replied, place, options),
    async send(reply, place, options) {
      const { content, language } = reply;
      if (content.kind === 'file') await surface.sendFile(await fileOf(content, language), place, options);
      else if (content.kind === 'report') {
        const { reportFile } = await import('../cards/report/files.js');
        const { findings, format } = content;
        await surface.sendFile(
          await reportFile(findings.analysis, format, { language, notes: notesOf(findings, language), rasterize }),
          place,
          options,
        );
      } else return surface.send(cardOf(reply), place, options);
      return undefined;
    },
    update: (reply, message) => surface.update(cardOf(reply), message),
  };
}
