import { z } from 'zod';
import {
  agentsResponseSchema,
  answerResponseSchema,
  apiRequestFields,
  askRequestSchema,
  metricsResponseSchema,
  streamEventSchema,
} from '../../shared/api/schemas.js';
import { apiStatusCodes } from './status-code.js';

const schemas = {
  Ask: askRequestSchema,
  Answer: answerResponseSchema,
  Event: streamEventSchema,
  Agents: agentsResponseSchema,
  Metrics: metricsResponseSchema,
};
type OpenApiSchemaName = keyof typeof schemas;

/** Made from the schemas that check requests, so the two cannot drift apart. */
export function buildOpenApiDocument(): object {
  const statusDescription = (status: number): string | undefined => apiStatusCodes[status]?.about;
  const answerResponses = (statuses: readonly number[]): object =>
    Object.fromEntries(
      statuses.map((status) => [status, { description: statusDescription(status), content: jsonContent('Answer') }]),
    );
  const listOperation = (
    operationId: string,
    summary: string,
    name: OpenApiSchemaName,
    parameters: readonly object[] = [],
  ): object => ({
    get: {
      operationId,
      summary,
      parameters,
      responses: {
        200: { description: summary, content: jsonContent(name) },
        ...answerResponses([400, 401, 403, 500, 502, 503]),
      },
    },
  });
  const ask = {
    operationId: 'ask',
    summary: 'Answer a question or a metric query',
    description: 'With `Accept: text/event-stream`, each `data:` line is an Event, and the last holds the answer.',
    requestBody: { required: true, content: jsonContent('Ask') },
    responses: {
      ...answerResponses(Object.keys(apiStatusCodes).map(Number)),
      200: {
        description: statusDescription(200),
        content: { ...jsonContent('Answer'), 'text/event-stream': schemaReference('Event') },
      },
    },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Tabletalk', version: '1', description: 'A key acts as one person, under that person’s grants.' },
    security: [{ key: [] }],
    paths: {
      '/api/v1/ask': { post: ask },
      '/api/v1/agents': listOperation('listAgents', 'The agents that the key’s person may ask', 'Agents'),
      '/api/v1/metrics': listOperation(
        'listMetrics',
        'The metrics and dimensions that the key’s person sees',
        'Metrics',
        [{ name: 'agent', in: 'query', schema: toJsonSchema(apiRequestFields.agent) }],
      ),
    },
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
      schemas: Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, toJsonSchema(schema)])),
    },
  };
}

/** With `io: 'input'`, non-strict objects allow extra keys, so later releases can add fields to a response. */
function toJsonSchema(schema: z.ZodType): object {
  return { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined };
}

function schemaReference(name: OpenApiSchemaName): object {
  return { schema: { $ref: `#/components/schemas/${name}` } };
}

function jsonContent(name: OpenApiSchemaName): object {
  return { 'application/json': schemaReference(name) };
}
