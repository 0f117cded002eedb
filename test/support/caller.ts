import { renderJson } from '../../cards/render/json.js';
import { type Call, call } from '../../src/conversation/call.js';
import { createFirm, type FirmOptions } from './firm.js';
import { serveInProcess } from './office.js';

export type Caller = Awaited<ReturnType<typeof openCaller>>;

/** The firm served in this process, and asked as the command line would ask it. */
export async function openCaller(options: FirmOptions = {}) {
  const firm = await createFirm(options);
  const clock = { aheadMs: 0 };
  const logs: string[] = [];
  const service = await serveInProcess(firm.file, clock, logs);
  const { runtime } = service;
  return {
    ...firm,
    clock,
    logs,
    runtime,
    ask: async (text: string, more: Partial<Call> = {}) =>
      renderJson(
        await call(runtime, runtime.worker, {
          via: 'cli',
          agent: 'sales',
          text,
          now: Date.parse('2025-06-15T04:00Z'),
          ...more,
        }),
        0,
      ),
    close: () => service.close().then(firm.remove),
  };
}
