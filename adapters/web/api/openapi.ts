import { z } from 'zod';
import { agentsSchema, answerSchema, askSchema, eventSchema, fields, metricsSchema } from './schemas.js';
import { statusCodes } from './status-code.js';

const schemas = {
  Ask: askSchema,
  Answer: answerSchema,
  Event: eventSchema,
  Agents: agentsSchema,
  Metrics: metricsSchema,
};
type Name = keyof typeof schemas;

/** Made from the schemas that check requests, so the two cannot drift apart. */
export function openApiDocument(): object {
  const about = (status: number): string | undefined => statusCodes[status]?.about;
  const answers = (statuses: readonly number[]): object =>
    Object.fromEntries(statuses.map((status) => [status, { description: about(status), content: json('Answer') }]));
  const listing = (operationId: string, summary: string, name: Name, parameters: readonly object[] = []): object => ({
    get: {
      operationId,
      summary,
      parameters,
      responses: { 200: { description: summary, content: json(name) }, ...answers([400, 401, 403, 500, 502, 503]) },
    },
  });
  const ask = {
    operationId: 'ask',
    summary: 'Answer a question or a metric query',
    description: 'With `Accept: text/event-stream`, each `data:` line is an Event, and the last holds the answer.',
    requestBody: { required: true, content: json('Ask') },
    responses: {
      ...answers(Object.keys(statusCodes).map(Number)),
      200: { description: about(200), content: { ...json('Answer'), 'text/event-stream': reference('Event') } },
    },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Tabletalk', version: '1', description: 'A key acts as one person, under that person’s grants.' },
    security: [{ key: [] }],
    paths: {
      '/api/v1/ask': { post: ask },
      '/api/v1/agents': listing('listAgents', 'The agents that the key’s person may ask', 'Agents'),
      '/api/v1/metrics': listing('listMetrics', 'The metrics and dimensions that the key’s person sees', 'Metrics', [
        { name: 'agent', in: 'query', schema: jsonSchemaOf(fields.agent) },
      ]),
    },
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
      schemas: Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, jsonSchemaOf(schema)])),
    },
  };
}

/** As input, an object that is not strict allows more keys, which lets later releases add to a response. */
function jsonSchemaOf(schema: z.ZodType): object {
  return { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined };
}

function reference(name: Name): object {
  return { schema: { $ref: `#/components/schemas/${name}` } };
}

function json(name: Name): object {
  return { 'application/json': reference(name) };
}
