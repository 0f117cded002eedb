import { bridgeLines, figureMatchWords } from '../../../../../cards/wording/figure-match.js';
import { consoleFinanceWords } from '../../../../../cards/wording/web/console-finance.js';
import { tableSumText } from '../../../../../src/app/finance/definition.js';
import {
  canSaveProposal,
  type DefinitionProposal,
  type FigureMatch,
  needsOtherTimezone,
} from '../../../../../src/app/finance/match-figures.js';
import type { TrustedFigure } from '../../../../../src/app/finance/trusted-figure.js';
import { metricDefinitionText } from '../../../../../src/semantic/metrics/metric-definition.js';
import { type Html, type HtmlContent, html } from '../../html.js';
import type { ConsolePageContext, ConsoleQueryParams } from '../../page.js';
import { htmlCodeBlock, postButton } from '../../widgets.js';

interface MatchPlace {
  readonly page: string;
  readonly carried: ConsoleQueryParams;
  /** Those that the admin typed, which saving keeps as checks. */
  readonly figures: readonly TrustedFigure[];
  readonly isInFile: boolean;
}

const verdictTones = { match: 'good', several: 'warn', chance: 'warn', none: 'bad', not_searched: 'bad' } as const;

export function renderFigureMatch(context: ConsolePageContext, match: FigureMatch, place: MatchPlace): Html {
  const { language } = context;
  const words = figureMatchWords[language];
  const [first, ...others] = match.proposals.map((proposal, index) =>
    renderProposal(context, match, proposal, index, place),
  );
  const foldsOthers = match.verdict === 'match' && others.length > 0;
  return html`<p id="found" class="banner ${verdictTones[match.verdict]}" role="status">${words.verdicts[match.verdict]}</p>
    ${!match.existing && html`<small>${words.isNew(match.metric)}</small>`}
    ${first}
    ${foldsOthers ? html`<details class="fold"><summary>${consoleFinanceWords[language].otherWays(others.length)}</summary>${others}</details>` : others}
    ${match.tables.length > 0 && html`<small>${words.searched(match.tried.toLocaleString('en'), match.tables.join(', '))}</small>`}`;
}

function renderProposal(
  context: ConsolePageContext,
  match: FigureMatch,
  proposal: DefinitionProposal,
  index: number,
  place: MatchPlace,
): Html {
  const { language } = context;
  const { definition } = proposal;
  const words = figureMatchWords[language];
  const adjustment = definition?.adjustment
    ? `\n${definition.adjustment.sign} ${tableSumText(definition.adjustment)}`
    : '';
  const sql = definition
    ? tableSumText(definition) + adjustment
    : match.existing && metricDefinitionText(match.existing);
  const lines = bridgeLines(match, proposal, language).map(
    ({ parts, amount, isTotal }) =>
      html`<li class="${isTotal && 'total'}"><span>${parts.map(({ label, sql }) => html`${label} ${sql && html`<code>${sql}</code> `}`)}</span><span>${amount}</span></li>`,
  );
  return html`<section class="proposal">
    <h3>${definition ? consoleFinanceWords[language].option(index + 1) : words.asItIs}</h3>
    ${sql && htmlCodeBlock(sql)}
    <ul class="bridge">${lines}</ul>
    ${needsOtherTimezone(proposal) && html`<small>${words.changeZoneFirst}</small>`}
    ${canSaveProposal(match, proposal) && renderSave(context, match, proposal, index, place)}
  </section>`;
}

function renderSave(
  { language }: ConsolePageContext,
  { metric }: FigureMatch,
  { definition }: DefinitionProposal,
  index: number,
  { page, carried, figures, isInFile }: MatchPlace,
): HtmlContent {
  const words = consoleFinanceWords[language];
  if (isInFile) {
    const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
    const pairs = figures.flatMap(({ from, to, equals }) => [`${from} to ${to}`, equals]);
    const command = `tabletalk match --agent ${carried.agent} --save ${index + 1} -- ${[metric, ...pairs].map(quote).join(' ')}`;
    return [html`<small>${words.inFile}</small>`, htmlCodeBlock(command)];
  }
  const choice = JSON.stringify({ metric, definition, figures });
  const style = index === 0 ? 'primary' : undefined;
  return postButton(definition ? words.use : words.keep, `${page}/save`, { ...carried, choice }, style);
}
