import type { FastifyPluginAsync } from 'fastify';
import type { TopLevelSpec } from 'vega-lite';
import type { Card } from '../../cards/card.js';
import type { Directory } from '../../src/access/people/directory.js';
import type { Log } from '../../src/base/log.js';
import type { BotChannel } from '../../src/conversation/bot-channel.js';
import type { ReceiveEvent, SharedFile } from '../../src/conversation/chat-event.js';
import type { Destination, SendOptions } from '../../src/conversation/destination.js';
import type { MessageRef } from '../../src/store/payloads.js';

/**
 * Connects a bot to one chat platform. Sending waits when rate limited. It rejects with `Undeliverable` when the
 * platform will never accept the message, and with any other error when a retry may work. Sending and the directory
 * work without `start`, so a worker can use them without receiving events.
 */
export interface ChatAdapter extends Pick<BotChannel, 'acknowledge' | 'documents' | 'progressIntervalMs'> {
  readonly directory: Directory;
  /** Its HTTP routes, if it has any; registered before `start`. */
  readonly routes?: FastifyPluginAsync;
  /** Resolves once events can arrive. */
  start(): Promise<void>;
  stop(): Promise<void>;
  connected(): boolean;
  /** Why the last attempt to connect failed, until one succeeds. */
  connectionError?(): unknown;
  /** Starts to draw the charts of a card that is about to be sent. Nothing reaches the platform. */
  drawCharts?(card: Pick<Card, 'blocks'>): void;
  /** Resolves to undefined when a progress card was dropped. */
  send(card: Card, destination: Destination, options: SendOptions): Promise<MessageRef | undefined>;
  update(card: Card, message: MessageRef): Promise<void>;
  sendFile(file: OutgoingFile, destination: Destination, options: SendOptions): Promise<void>;
  /** Posts a line of text that notifies a person. */
  mention?(personId: string, text: string, destination: Destination, options: SendOptions): Promise<void>;
  /** Rejects as soon as the file proves larger than `maxBytes`. */
  download(file: SharedFile, maxBytes: number): Promise<Buffer>;
  /** Lists the files in a message, unless the bot sent it. Rejects if the files cannot be determined. */
  listMessageFiles?(message: MessageRef): Promise<readonly SharedFile[]>;
}

export interface OutgoingFile {
  readonly name: string;
  readonly bytes: Buffer;
}

export interface ChatAdapterContext {
  /** The bot's name in the config. */
  readonly name: string;
  readonly receive: ReceiveEvent;
  /** Draws a chart as a PNG. */
  readonly rasterize: (spec: TopLevelSpec) => Promise<Buffer>;
  /** Called when the chat's members or visibility change, only in the process that received the event. */
  readonly membersChanged?: (chatId: string) => void;
  /** Called when the platform starts or stops refusing calls because the quota is used up. */
  readonly quotaChanged?: (exhausted: boolean) => void;
  /** Called with the error each time a card has to be sent as a simpler variant. */
  readonly onRefusal?: (error: unknown) => void;
  readonly log: Log;
}

export interface ChatAdapterOptions {
  /**
   * Whether to throttle calls to stay within the platform's rate limits. A back-off that the platform asks for is
   * always respected.
   */
  readonly paced: boolean;
  /** Timeout for a call or a silent connection. File transfers get six times as long. */
  readonly timeoutMs: number;
}

export const defaultChatAdapterOptions: ChatAdapterOptions = { paced: true, timeoutMs: 10_000 };
