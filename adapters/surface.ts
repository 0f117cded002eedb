import type { FastifyPluginAsync } from 'fastify';
import type { TopLevelSpec } from 'vega-lite';
import type { Card } from '../cards/card.js';
import type { Directory } from '../src/access/directory.js';
import type { Channel } from '../src/conversation/channel.js';
import type { Receive, SharedFile } from '../src/conversation/chat-event.js';
import type { Place, SendOptions, Sent } from '../src/conversation/place.js';
import type { Log } from '../src/log.js';

/**
 * Somewhere people chat with a bot. Sending waits out rate limits; it rejects with `Undeliverable` when
 * the platform will never take the message, and with anything else when a later try may work.
 * Sending and the directory need no `start`, so a worker can use them without taking events.
 */
export interface Surface extends Pick<Channel, 'acknowledge' | 'progressIntervalMs'> {
  readonly directory: Directory;
  /** Its HTTP routes, if it has any; registered before `start`. */
  readonly routes?: FastifyPluginAsync;
  /** Resolves once events can arrive. */
  start(): Promise<void>;
  stop(): Promise<void>;
  connected(): boolean;
  /** Resolves to nothing when a progress card was dropped. */
  send(card: Card, place: Place, options: SendOptions): Promise<Sent | undefined>;
  update(card: Card, message: Sent): Promise<void>;
  sendFile(file: OutgoingFile, place: Place, options: SendOptions): Promise<void>;
  /** Posts a line of text that notifies a person. */
  mention?(personId: string, text: string, place: Place, options: SendOptions): Promise<void>;
  /** Rejects as soon as the file proves larger than `maxBytes`. */
  download(file: SharedFile, maxBytes: number): Promise<Buffer>;
  /** The files that someone other than the bot sent in a message. Rejects unless that is known. */
  filesIn?(message: Sent): Promise<readonly SharedFile[]>;
}

export interface OutgoingFile {
  readonly name: string;
  readonly bytes: Buffer;
}

export interface SurfaceContext {
  /** The bot's name in the config. */
  readonly name: string;
  readonly receive: Receive;
  /** Draws a chart as a PNG. */
  readonly rasterize: (spec: TopLevelSpec) => Promise<Buffer>;
  /** Someone joined or left the chat, or it changed who can read it. Only the process that got the event hears. */
  readonly membersChanged?: (chatId: string) => void;
  /** The platform began, or ceased, to refuse calls for want of quota. */
  readonly quotaChanged?: (exhausted: boolean) => void;
  /** Hears each reason that a card goes in a plainer form than it was given in. */
  readonly onRefusal?: (error: unknown) => void;
  readonly log: Log;
}

export interface SurfaceOptions {
  /** Whether calls are spaced to stay inside the platform's rate limits. A back-off it asks for is honoured either way. */
  readonly paced: boolean;
  /** How long a call, or a silent connection, is waited for. A file transfer gets six times as long. */
  readonly timeoutMs: number;
}

export const defaultSurfaceOptions: SurfaceOptions = { paced: true, timeoutMs: 10_000 };
