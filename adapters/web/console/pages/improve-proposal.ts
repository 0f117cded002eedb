import { consoleImproveWords } from '../../../../cards/wording/web/console-improve.js';
import type { Agent } from '../../../../src/agent/agent.js';
import type { TriedProposal } from '../../../../src/app/improve/improvement-report.js';
import { countAsked } from '../../../../src/app/improve/missed-questions.js';
import { type NameTarget, type Proposal, proposalEdit } from '../../../../src/app/improve/proposal.js';
import { editYaml } from '../../../../src/base/config-file/edit-yaml.js';
import { pickLabel } from '../../../../src/text/language.js';
import { hiddenFields, selectField } from '../form-fields.js';
import { type HtmlContent, html } from '../html.js';
import { type ConsolePageContext, consoleUrl } from '../page.js';
import { buttonRow, htmlCodeBlock, postButton, statusTag } from '../widgets.js';

interface ProposalPlace {
  readonly context: ConsolePageContext;
  readonly agent: Agent;
  readonly isEditable: boolean;
}

/** The proposal with `note` under it, the number that it would answer, and its button. */
export function proposalCells(
  place: ProposalPlace,
  tried: TriedProposal | undefined,
  note: HtmlContent,
): HtmlContent[] {
  if (!tried) return [note, '', ''];
  const { context, agent, isEditable } = place;
  const words = consoleImproveWords[context.language];
  const { proposal, basis } = tried;
  const [answered, differing] = [countAsked(tried.answered), countAsked(tried.differing)];
  const edit = proposalEdit(proposal, agent.model);
  const yaml = edit && htmlCodeBlock(editYaml('', [edit]).trimEnd());
  return [
    [
      html`${describeProposal(place, proposal)}<small>${words.bases[basis]}</small>`,
      differing > 0 && html`<p class="fault">${words.differs(differing)}</p>`,
      proposal.kind === 'metric'
        ? yaml
        : !isEditable && html`<details><summary>${words.paste}</summary>${yaml}</details>`,
      note,
    ],
    statusTag(`${tried.isPartial ? '≥ ' : ''}${words.answers(answered)}`, answered > 0 ? 'good' : undefined),
    isEditable &&
      buttonRow(
        postButton(
          words.accept,
          'improve/accept',
          { agent: agent.name, days: context.values.days, proposal: JSON.stringify(proposal) },
          'primary',
        ),
      ),
  ];
}

/** Lets an admin say what a word means, and see the number for that before accepting it. */
export function meaningPicker({ context, agent }: ProposalPlace, word: string): HtmlContent {
  const { language, values } = context;
  const words = consoleImproveWords[language];
  const choices = (['metrics', 'dimensions'] as const).flatMap((section) =>
    agent.model[section].map(({ name: key, names }) => {
      const label = `${section === 'metrics' ? words.metric : words.dimension} · ${pickLabel(names, language)}`;
      return [JSON.stringify({ section, key } satisfies NameTarget), label] as const;
    }),
  );
  const form = { ...context, values: values.word === word ? values : {} };
  return (
    choices.length > 0 &&
    html`<details><summary>${words.choose}</summary><form class="filters" action="${consoleUrl('improve')}">
      ${hiddenFields({ agent: agent.name, days: values.days, word })}
      ${selectField(form, { name: 'means', label: words.means }, choices)}<button>${words.count}</button></form></details>`
  );
}

function describeProposal({ context: { language }, agent }: ProposalPlace, proposal: Proposal): string {
  const words = consoleImproveWords[language];
  if (proposal.kind === 'metric') return words.newMetric(proposal.metric.names);
  const { section, key, value } = proposal.target;
  const label = pickLabel([...agent.model[section]].find(({ name }) => name === key)?.names ?? [key], language);
  if (value !== undefined) return words.valueName(proposal.name, label, value);
  return (section === 'metrics' ? words.metricName : words.dimensionName)(proposal.name, label);
}
