import { type Attributes, ROOT_CONTEXT, type Span, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { randomId } from '../digest.js';
import type { Log } from '../log.js';
import { type ActivityResult, observeActivities, type TracedActivity } from './traced.js';

/** Exports each turn as a trace with the turn's id. Returns a function that flushes the spans and stops. */
export async function startSpanExport(protocol: string, log: Log): Promise<() => Promise<void>> {
  const { OTLPTraceExporter } = await (protocol === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'));
  let traceId = '';
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'tabletalk' }))
      .merge(detectResources({ detectors: [envDetector] })),
    idGenerator: { generateTraceId: () => traceId, generateSpanId: () => randomId().slice(16) },
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const tracer = provider.getTracer('tabletalk');
  const spans = new WeakMap<TracedActivity, Span>();

  const stop = observeActivities((activity, parent) => {
    const outer = parent && spans.get(parent);
    if (activity.kind === 'turn') traceId = activity.id;
    // Background work, such as sampling values, belongs to no trace.
    else if (!outer) return () => {};
    const { name, ...options } = spanOptions(activity);
    const span = tracer.startSpan(name, options, outer ? trace.setSpan(ROOT_CONTEXT, outer) : ROOT_CONTEXT);
    spans.set(activity, span);
    return (result) => {
      if (result.failed) span.setStatus({ code: SpanStatusCode.ERROR, message: result.outcome });
      span.setAttributes(resultAttributes(activity, result)).end();
    };
  });

  return async () => {
    stop();
    await provider.shutdown().catch((error: unknown) => log.warn({ err: error }, 'The last spans were not sent'));
  };
}

function spanOptions(activity: TracedActivity): { name: string; kind?: SpanKind; attributes: Attributes } {
  switch (activity.kind) {
    case 'turn': {
      const { thread, bot, event, attempt } = activity;
      const own = { 'tabletalk.bot': bot, 'tabletalk.event': event, 'tabletalk.attempt': attempt };
      return { name: 'turn', kind: SpanKind.CONSUMER, attributes: { 'session.id': thread, ...own } };
    }
    case 'step':
      return { name: activity.step, attributes: { 'tabletalk.step': activity.step } };
    case 'model': {
      const { operation, model, role } = activity;
      const attributes = {
        'gen_ai.operation.name': operation,
        // The protocol that is spoken, whoever runs the server.
        'gen_ai.provider.name': 'openai',
        'gen_ai.request.model': model,
        'tabletalk.role': role,
      };
      return { name: `${operation} ${model}`, kind: SpanKind.CLIENT, attributes };
    }
    case 'query':
      return { name: 'query', kind: SpanKind.CLIENT, attributes: { 'db.system.name': activity.engine } };
  }
}

function resultAttributes({ kind }: TracedActivity, result: ActivityResult): Attributes {
  return {
    'tabletalk.outcome': result.outcome,
    'tabletalk.agent': result.agent,
    'tabletalk.route': result.route,
    'error.type': result.failed ? result.outcome : undefined,
    ...(kind === 'query' && { 'db.response.returned_rows': result.rows }),
    // Only on model spans. Adding tokens to the turn span too would count them twice.
    ...(kind === 'model' && {
      'gen_ai.usage.input_tokens': result.promptTokens,
      'gen_ai.usage.output_tokens': result.completionTokens,
    }),
  };
}
