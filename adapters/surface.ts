import type { FastifyPluginAsync } from 'fastify';
import type { TopLevelSpec } from 'vega-lite';
import type { Card } from '../cards/card.js';
import type { Directory } from '../src/access/directory.js';
import type { Receive, SharedFile } from '../src/conversation/chat-event.js';
import type { Place, SendOptions, Sent } from '../src/conversation/place.js';
import type { Log } from '../src/log.js';

/**
 * Somewhere people chat with a bot. Sending waits out rate limits; it rejects with `Undeliverable` when
 * the platform will never take the message, and with anything else when a later try may work.
 */
export interface Surface {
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
  /** Rejects as soon as the file proves larger than `maxBytes`. */
  download(file: SharedFile, maxBytes: number): Promise<Buffer>;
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
  readonly log: Log;
}
