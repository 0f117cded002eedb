import { matchBuiltIn } from '../../analysis/built-in/match.js';
import { whyOf } from '../../analysis/built-in/request.js';
import { definitionFor } from '../../knowledge/define.js';
import { withPreferences } from '../../learning/preferences.js';
import { Problem } from '../../problem.js';
import { matchDirect } from '../../semantic/direct/match.js';
import { phrases } from '../../semantic/direct/phrases.js';
import type { Context, Move } from '../context.js';
import { subjectOf } from '../history.js';
import { changeExplainedBy, planOf } from '../plan/plan.js';
import { showAgain } from '../show-again.js';
import type { State } from '../state.js';

/** Understands the question in code, if every word of it is accounted for. */
export async function match(state: State, context: Context): Promise<Move<'query' | 'plan' | 'unknown' | 'done'>> {
  const { reader, values, calendar, agent } = context;
  const last = subjectOf(state.history);
  const explained = changeExplainedBy(last?.plan);
  const previous = last?.query?.kind === 'metric' ? last.query.query : explained;
  const known = { values, calendar, previous, afterOther: last && !previous };
  const found = await matchDirect(state.question, { ...known, model: reader.model });
  // Only a model can honour a preference that is more than the meaning of a word.
  const fussy = state.preferences.some(({ swap }) => !swap) && context.hasModel('sql') && !state.directOnly;
  if (fussy && (found.kind === 'query' || found.kind === 'clarify')) return { edge: 'unknown' };

  switch (found.kind) {
    case 'query': {
      const { query, applied } = withPreferences(found.query, state.preferences);
      // After "why?", "and South?" asks why again, and "by channel" asks for the change in each.
      const again = explained && found.followUp && !query.by?.length && state.errand.kind === 'answer';
      const why = again && whyOf(query, reader.model);
      if (why) return { edge: 'plan', plan: planOf(why), applied };
      return { edge: 'query', query: { kind: 'metric', query }, applied, chart: found.chart, followUp: found.followUp };
    }
    case 'example':
      return { edge: 'query', query: { kind: 'sql', sql: found.example.sql, author: 'example' } };
    case 'clarify':
      return { edge: 'done', outcome: { kind: 'clarify', by: 'matcher', text: found.text, options: found.options } };
    case 'chart':
      return showAgain(state, found.chart) ?? { edge: 'unknown' };
    case 'none': {
      const definition = await definitionFor(state.question, { model: reader.model, knowledge: agent.knowledge });
      if (definition) return { edge: 'done', outcome: { kind: 'definition', definition } };
      const request =
        state.errand.kind === 'answer' &&
        !fussy &&
        (await matchBuiltIn(state.question, { ...known, model: reader.model }));
      if (request === 'which_period') {
        const options = phrases[state.language].periods.map((label) => ({ label }));
        return { edge: 'done', outcome: { kind: 'clarify', by: 'matcher', lacks: 'period', text: '', options } };
      }
      if (request) {
        const { query, applied } = withPreferences({ metrics: [request.metric] }, state.preferences);
        return { edge: 'plan', plan: planOf({ ...request, metric: query.metrics[0] ?? request.metric }), applied };
      }
      const size = ({ metrics, dimensions, examples }: typeof agent.model): number =>
        metrics.length + dimensions.length + examples.length;
      // Left to a model, a question about a withheld metric would get the nearest thing that is not withheld.
      const whole =
        size(reader.model) < size(agent.model) && (await matchDirect(state.question, { ...known, model: agent.model }));
      if (whole && (whole.kind === 'query' || whole.kind === 'example')) {
        throw new Problem('forbidden', 'The question needs tables or columns that your access does not cover.');
      }
      return { edge: 'unknown' };
    }
  }
}
