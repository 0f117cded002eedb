import { buildExportFile } from '../../../cards/files/export-file.js';
import { answerNoteTexts, answerResultBlocks } from '../../../cards/replies/answer-card.js';
import { titledAnalysis } from '../../../cards/replies/parts-card.js';
import { buildReplyCard } from '../../../cards/reply-card.js';
import { conversationWords } from '../../../cards/wording/conversation.js';
import type { BotChannel } from '../../../src/conversation/bot-channel.js';
import type { ChatAdapter, ChatAdapterContext } from '../chat-adapter.js';

/** Wraps a chat adapter as a `BotChannel`, rendering the core's replies as cards and files. */
export function createCardChannel(
  adapter: ChatAdapter,
  defaultAgent: BotChannel['defaultAgent'],
  rasterize: ChatAdapterContext['rasterize'],
): BotChannel {
  return {
    directory: adapter.directory,
    defaultAgent,
    download: adapter.download,
    listMessageFiles: adapter.listMessageFiles,
    documents: adapter.documents,
    acknowledge: adapter.acknowledge,
    progressIntervalMs: adapter.progressIntervalMs,
    notify: async (personId, language, destination, options) =>
      adapter.mention?.(personId, conversationWords[language].replied, destination, options),
    prepare(answer, language) {
      try {
        adapter.drawCharts?.(answerResultBlocks(answer, language));
      } catch {
        // Sending builds the same blocks, and reports why it cannot.
      }
    },
    async send(reply, destination, options) {
      const { content, language } = reply;
      if (content.kind === 'file')
        await adapter.sendFile(await buildExportFile(content, language), destination, options);
      else if (content.kind === 'report') {
        const { buildReportFile } = await import('../../../cards/report/report-file.js');
        const { findings, format } = content;
        await adapter.sendFile(
          await buildReportFile(titledAnalysis(findings, language), format, {
            language,
            notes: answerNoteTexts(findings, language),
            rasterize,
          }),
          destination,
          options,
        );
      } else return adapter.send(buildReplyCard(reply), destination, options);
      return undefined;
    },
    update: (reply, message) => adapter.update(buildReplyCard(reply), message),
  };
}
