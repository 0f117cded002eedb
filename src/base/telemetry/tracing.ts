import type { Log } from '../log.js';

/** Exports spans if the standard `OTEL_` variables enable it, and otherwise loads nothing. Returns a stop function. */
export async function startTracing(environment: NodeJS.ProcessEnv, log: Log): Promise<() => Promise<void>> {
  const setting = (name: string): string | undefined =>
    environment[`OTEL_EXPORTER_OTLP_TRACES_${name}`] || environment[`OTEL_EXPORTER_OTLP_${name}`];
  const exporters = environment.OTEL_TRACES_EXPORTER || (setting('ENDPOINT') ? 'otlp' : 'none');
  const protocol = setting('PROTOCOL') || 'http/protobuf';
  if (exporters.includes('otlp') && environment.OTEL_SDK_DISABLED?.toLowerCase() !== 'true') {
    if (protocol.startsWith('http/')) return (await import('./span-export.js')).startSpanExport(protocol, log);
    log.error({ protocol }, 'No spans are sent: the OTLP protocol must be http/protobuf or http/json');
  }
  return async () => {};
}
