import { renderJson } from '../../cards/render/json.js';
import { type CallRequest, runCall } from '../../src/conversation/inbox/call.js';
import { startServiceInProcess } from './chat-harness.js';
import { createSampleProject, type SampleProjectOptions } from './sample-project.js';

export type RequestHarness = Awaited<ReturnType<typeof startRequestHarness>>;

/** Runs the sample project in this process, and asks questions the way the CLI does. */
export async function startRequestHarness(options: SampleProjectOptions = {}) {
  const project = await createSampleProject(options);
  const clock = { aheadMs: 0 };
  const logs: string[] = [];
  const service = await startServiceInProcess(project.file, clock, logs);
  const { runtime } = service;
  return {
    ...project,
    clock,
    logs,
    runtime,
    ask: async (text: string, more: Partial<CallRequest> = {}) =>
      renderJson(
        await runCall(runtime, runtime.worker, {
          via: 'cli',
          agent: 'sales',
          text,
          now: Date.parse('2025-06-15T04:00Z'),
          ...more,
        }),
        0,
      ),
    close: () => service.close().then(project.remove),
  };
}
