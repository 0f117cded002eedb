import type { Log } from '../log.js';

/** Sends spans if the standard `OTEL_` variables ask for it, and otherwise loads nothing. Returns the way to stop. */
export async function startTracing(environment: NodeJS.ProcessEnv, log: Log): Promise<() => Promise<void>> {
  const setting = (name: string): string | undefined =>
    environment[`OTEL_EXPORTER_OTLP_TRACES_${name}`] || environment[`OTEL_EXPORTER_OTLP_${name}`];
  const exporters = environment.OTEL_TRACES_EXPORTER || (setting('ENDPOINT') ? 'otlp' : 'none');
  const protocol = setting('PROTOCOL') || 'http/protobuf';
  if (exporters.includes('otlp') && environment.OTEL_SDK_DISABLED?.toLowerCase() !== 'true') {
    if (protocol.startsWith('http/')) return (await import('./spans.js')).startSpans(protocol, log);
    log.error({ protocol }, 'No spans are sent: the OTLP protocol must be http/protobuf or http/json');
  }
  return async () => {};
}
