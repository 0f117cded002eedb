import { expect, it } from 'vitest';
import { readStoredState } from '../../src/agent/state.js';
import { applyStateChange, createAgentState } from '../../src/agent/state-change.js';

const state = createAgentState({ request: { question: 'secret', asOf: 1 } }, 'en', {});
const result = (rows: unknown) => ({
  fetched: { result: { columns: [], rows, truncated: false }, at: 1, cached: false, key: 'k' },
});

function read(change: object) {
  const logged: unknown[] = [];
  const stored = applyStateChange(state, change);
  const log = { error: (fields: unknown) => logged.push(fields) };
  return { stored, logged, read: readStoredState(stored, 'trace', log as never) };
}

it.each([
  ['rows', { result: result([['1', null]]) }],
  [
    'a query over a size limit',
    { interpretation: { query: { kind: 'metric', query: { metrics: Array(13).fill('m') } } } },
  ],
  [
    'a plan over a size limit',
    { interpretation: { plan: [{ id: 'a', title: '', do: { kind: 'forecast', metric: 'm', horizon: 999 } }] } },
  ],
])('reads a stored state with %s back as the same object', (_name, change) => {
  const { stored, read: found } = read(change);
  expect(found).toBe(stored);
});

it.each([
  ['step', { step: 'think' }],
  ['result.fetched', { result: result([[1]]) }],
  ['interpretation.query', { interpretation: { query: { kind: 'sql', sql: 'secret', author: 'admin' } } }],
  ['approval.granted', { approval: { granted: { by: 'boss', until: 1 } } }],
])('drops a stored state with a wrong %s, and logs no value', (field, change) => {
  expect(read(change)).toMatchObject({ read: undefined, logged: [{ traceId: 'trace', fields: [field] }] });
});
