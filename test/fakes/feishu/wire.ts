import { createCipheriv, hash, randomBytes } from 'node:crypto';
import protobuf from 'protobufjs';
import type { FakeWireProtocol } from '../chat/event-delivery.js';
import type { App } from './fake.js';

const Frame = protobuf
  .parse(`syntax = "proto2";
    message Header { required string key = 1; required string value = 2; }
    message Frame {
      required uint64 seq = 1; required uint64 log = 2; required int32 service = 3; required int32 method = 4;
      repeated Header headers = 5; optional bytes payload = 8;
    }`)
  .root.lookupType('Frame');

const fragmentBytes = 4_096;

export const clientConfig = (app: App) => ({
  PingInterval: app.pingSeconds,
  ReconnectCount: -1,
  ReconnectInterval: 120,
  ReconnectNonce: 30,
});

export function feishuWire(app: App): FakeWireProtocol {
  function answered(body: string) {
    const { toast } = JSON.parse(body || '{}');
    if (toast) app.toasts.push(toast);
  }
  return {
    answered,
    sign(payload, atMs) {
      const iv = randomBytes(16);
      const cipher = createCipheriv('aes-256-cbc', hash('sha256', app.encryptKey, 'buffer'), iv);
      const encrypt = Buffer.concat([iv, cipher.update(JSON.stringify(payload)), cipher.final()]).toString('base64');
      // The space fails any check that hashes re-serialised JSON.
      const body = `{"encrypt": "${encrypt}"}`;
      const timestamp = String(Math.floor(atMs / 1000));
      const nonce = randomBytes(4).toString('hex');
      const signature = {
        'x-lark-request-timestamp': timestamp,
        'x-lark-request-nonce': nonce,
        'x-lark-signature': hash('sha256', timestamp + nonce + app.encryptKey + body),
      };
      return { body, headers: { 'content-type': 'application/json', ...('challenge' in payload ? {} : signature) } };
    },
    greet() {},
    frames(payload, id) {
      const bytes = Buffer.from(JSON.stringify(payload));
      const sum = Math.ceil(bytes.length / fragmentBytes);
      return Array.from({ length: sum }, (_, seq) => {
        const part = bytes.subarray(seq * fragmentBytes, (seq + 1) * fragmentBytes);
        return frame(1, { type: 'event', message_id: id, trace_id: id, sum, seq }, part);
      });
    },
    hear(socket, data) {
      const { headers, payload } = Frame.toObject(Frame.decode(data));
      const header = (key: string) => headers.find((item: { key: string }) => item.key === key)?.value;
      if (header('type') !== 'ping') {
        const { code, data = '' } = JSON.parse(String(payload));
        answered(String(Buffer.from(data, 'base64')));
        return { id: header('message_id'), ok: code === 200 };
      }
      socket.send(frame(0, { type: 'pong' }, Buffer.from(JSON.stringify(clientConfig(app)))));
    },
  };
}

function frame(method: number, fields: object, payload: Buffer) {
  const headers = Object.entries(fields).map(([key, value]) => ({ key, value: String(value) }));
  return Frame.encode({ seq: 0, log: 0, service: 1, method, headers, payload }).finish();
}
