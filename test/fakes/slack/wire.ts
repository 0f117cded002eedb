import { createHmac } from 'node:crypto';
import type { FakeWireProtocol } from '../chat/event-delivery.js';
import type { App } from './fake.js';

export function slackWire(app: App): FakeWireProtocol {
  return {
    sign(payload, atMs) {
      const isClick = 'actions' in payload;
      // The indentation fails any check that hashes re-serialised JSON.
      const json = JSON.stringify(payload, null, 1);
      const body = isClick ? `payload=${encodeURIComponent(json)}` : json;
      const timestamp = String(Math.floor(atMs / 1000));
      const signature = createHmac('sha256', app.signingSecret).update(`v0:${timestamp}:${body}`).digest('hex');
      const headers = {
        'content-type': isClick ? 'application/x-www-form-urlencoded' : 'application/json',
        'x-slack-request-timestamp': timestamp,
        'x-slack-signature': `v0=${signature}`,
      };
      return { headers, body };
    },
    greet: (socket) => socket.send(JSON.stringify({ type: 'hello' })),
    frames(payload, envelope_id) {
      // Slack's notice that it is about to close the socket is not wrapped.
      if ('reason' in payload) return [JSON.stringify(payload)];
      return [JSON.stringify({ envelope_id, type: 'actions' in payload ? 'interactive' : 'events_api', payload })];
    },
    hear: (_socket, data) => ({ id: JSON.parse(String(data)).envelope_id, ok: true }),
  };
}
