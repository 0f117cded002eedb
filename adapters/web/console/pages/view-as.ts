import { activityWords } from '../../../../cards/wording/console-activity.js';
import { periodText } from '../../../../cards/wording/period.js';
import { anyone } from '../../../../src/access/people.js';
import type { Identity } from '../../../../src/access/person.js';
import { type Fault, faultsOf, refusal } from '../../../../src/admin/refusal.js';
import { lookUp } from '../../../../src/admin/standing.js';
import { foreseeAs, tablesFor } from '../../../../src/admin/view-as.js';
import { labelIn } from '../../../../src/language.js';
import type { Named } from '../../../../src/semantic/model.js';
import { faultText, input, select } from '../fields.js';
import { type Content, html } from '../html.js';
import type { Call, Page, View } from '../page.js';
import { code, empty, facts, panel, table, tag } from '../widgets.js';

const mostTables = 200;

export const viewAsPage: Page = { name: 'view-as', group: 'activity', show };

async function show(call: Call): Promise<View> {
  const words = activityWords[call.language];
  const { agents, playground } = call.desk.workspace.config();
  const names = Object.keys(agents);
  let faults: readonly Fault[] = [];
  const found = await findings(call, call.values.agent ?? names[0] ?? '').catch((error: unknown) => {
    faults = faultsOf(error);
    return undefined;
  });
  const form = { ...call, faults };
  const suggestions = Object.values(playground.roles);
  const filters = html`<form class="filters wide">
    ${input(form, { name: 'question', label: words.optionalQuestion })}
    ${input(form, { name: 'person', label: call.words.person, placeholder: words.anyone, suggestions })}
    ${select(form, { name: 'agent', label: call.words.agent }, names)}
    <button class="primary">${call.words.show}</button>
  </form>`;
  return { body: html`${filters}${found}`, faults };
}

async function findings(call: Call, name: string): Promise<Content> {
  const { desk, language } = call;
  const { person, question } = call.values;
  const words = activityWords[language];
  const identity = person ? /@|:user:/.test(person) && (await lookUp(desk, person)) : anyone;
  if (!identity) throw refusal('bad_person', 'person');
  if (identity.outsider) return panel('', empty(words.outsider));

  const agent = await desk.workspace.agent(name);
  const { schema, model, modelSql, grants } = agent.accessOf(identity);
  const tags = (some: readonly string[]): Content =>
    some.length > 0 ? some.map((each) => tag(each)) : call.words.none;
  const labels = (some: readonly Named[]): Content => tags(some.map(({ names }) => labelIn(names, language)));
  const groups = Object.entries(identity.groups).map(([group, attributes]) =>
    [group, ...Object.entries(attributes).map(([key, values]) => `${key} = ${values.join(', ')}`)].join(' · '),
  );
  const rows = tablesFor(agent, identity, mostTables).map(({ name, someRows, masked, hidden }) => [
    html`<b>${name}</b>`,
    someRows ? tag(words.someRows, 'warn') : words.allRows,
    masked.join(', '),
    hidden.join(', '),
  ]);
  const count = `${rows.length < schema.tables.length ? `${rows.length} / ` : ''}${schema.tables.length}`;
  return [
    question && panel(words.foresight, await foresight(call, identity, name, question)),
    panel(
      identity.name ?? person ?? words.anyone,
      facts([
        [words.groups, tags(['everyone', ...groups])],
        [words.memberOf, identity.memberOf.length > 0 && tags(identity.memberOf)],
        [words.grants, tags(grants.map((position) => `#${position + 1}`))],
        [words.freeSql, modelSql ? words.allowed : words.metricsOnly],
        [words.metrics, labels(model.metrics)],
        [words.dimensions, labels(model.dimensions)],
      ]),
    ),
    panel(
      `${words.tables} (${count})`,
      table([words.table, words.rowsSeen, words.masked, words.hidden], rows, words.noTables),
    ),
  ];
}

async function foresight(call: Call, identity: Identity, agent: string, question: string): Promise<Content> {
  const words = activityWords[call.language];
  try {
    const { route, period, tables, sql, promptTokens } = await foreseeAs(call.desk, identity, agent, question);
    const told = facts([
      [words.route, route === 'direct' && !sql ? words.noQuery : words.routes[route]],
      [words.period, period && periodText(period, call.language)],
      [words.shownTables, route === 'model' && tables.join(', ')],
      [words.promptTokens, promptTokens > 0 && promptTokens],
    ]);
    return [told, sql && code(sql)];
  } catch (error) {
    return faultsOf(error).map((fault) => html`<p class="fault">${faultText(call, fault)}</p>`);
  }
}
