import { z } from 'zod';
import { consoleFinanceWords } from '../../../../../cards/wording/web/console-finance.js';
import type { SaveSettingServices } from '../../../../../src/app/admin/change-settings.js';
import { auditAdminChange } from '../../../../../src/app/admin/console-role.js';
import { editSemanticModel } from '../../../../../src/app/admin/edit-setting.js';
import { FormError, formError, toFormIssues } from '../../../../../src/app/admin/form-error.js';
import { isInConfigFile } from '../../../../../src/app/admin/settings.js';
import { foundDefinitionSchema } from '../../../../../src/app/finance/definition.js';
import { definitionEdits } from '../../../../../src/app/finance/definition-edits.js';
import { matchFigures } from '../../../../../src/app/finance/match-figures.js';
import { readFigurePeriod, requireFigure, type TrustedFigure } from '../../../../../src/app/finance/trusted-figure.js';
import { parseJsonOrUndefined } from '../../../../../src/base/parse-json.js';
import { findByName } from '../../../../../src/semantic/queries/query-fields.js';
import { pickLabel } from '../../../../../src/text/language.js';
import { calendarAt } from '../../../../../src/text/periods/calendar.js';
import { addMonths } from '../../../../../src/text/periods/days.js';
import type { Calendar } from '../../../../../src/text/periods/period.js';
import { hiddenFields, inputField, withoutFields } from '../../form-fields.js';
import { type Html, html } from '../../html.js';
import type { AgentSettingServices } from '../../page.js';
import { type ConsolePageContext, type ConsoleQueryParams, consoleUrl } from '../../page.js';
import { renderFigureMatch } from './figure-match.js';

/** The page that the form is on: its actions are `search` and `save`, and `carried` goes with every post. */
export interface FigureFormPlace {
  readonly page: string;
  readonly carried: ConsoleQueryParams & { readonly agent: string };
}

const choiceSchema = z.object({
  metric: z.string(),
  definition: foundDefinitionSchema.optional(),
  figures: z.array(z.object({ from: z.string(), to: z.string(), equals: z.string() })),
});

/** The form, and with `searches` what its figures find. */
export async function renderFigureForm(
  services: AgentSettingServices,
  given: ConsolePageContext,
  place: FigureFormPlace,
  searches: boolean,
): Promise<Html> {
  const { agent: name } = place.carried;
  const { language } = given;
  const words = consoleFinanceWords[language];
  const { model, config, datasource } = await services.getAgent(name);
  const calendar = calendarAt(services.now(), services.getConfig());
  const money =
    findByName('revenue', model.metrics) ??
    model.metrics.find(({ format, addsOverTime }) => format === 'currency' && addsOverTime);
  const defaults = {
    metric: pickLabel(money?.names ?? [''], language),
    period: addMonths(calendar.today, -1).slice(0, 7),
  };
  const context = { ...given, values: { ...defaults, ...given.values } };

  const figures = searches ? readFigures(given, calendar) : [];
  const match =
    searches &&
    (await matchFigures({ metric: given.values.metric ?? '', figures }, config.semantic, datasource, calendar));
  if (match) await auditAdminChange(services.store, given.role, 'match_figure', match.metric, name);
  const suggestions = model.metrics.map(({ names }) => pickLabel(names, language));
  const asksForSecond = Boolean(given.values.figure2) || (match && ['several', 'chance'].includes(match.verdict));
  const isInFile = isInConfigFile(services.workspace.fileConfig(), { section: 'agents', name });
  return html`<form class="stack" method="post" action="${consoleUrl(`${place.page}/search`)}#found">
      ${hiddenFields(place.carried)}
      <div class="filters">
        ${inputField(context, { name: 'metric', label: words.metric, hint: words.metricHint, required: true, suggestions })}
        ${inputField(context, { name: 'period', label: words.period, hint: words.periodHint, required: true })}
        ${inputField(context, { name: 'figure', label: words.figure, hint: words.figureHint, required: true })}
      </div>
      <details ${asksForSecond && 'open'}><summary>${words.secondFigure}</summary><div class="filters">
        ${inputField(context, { name: 'period2', label: words.secondPeriod })}
        ${inputField(context, { name: 'figure2', label: words.secondFigureLabel })}
      </div></details>
      <div><button class="${!match && 'primary'}">${words.search}</button></div>
    </form>
    ${match && renderFigureMatch(context, match, { ...place, figures, isInFile })}`;
}

export async function saveFigureChoice(
  services: SaveSettingServices,
  { role, values }: ConsolePageContext,
): Promise<void> {
  const { data: choice } = choiceSchema.safeParse(parseJsonOrUndefined(values.choice ?? ''));
  if (!choice) throw formError('required');
  await withoutFields(editSemanticModel(services, role, values.agent ?? '', (model) => definitionEdits(model, choice)));
}

function readFigures({ values }: ConsolePageContext, calendar: Calendar): TrustedFigure[] {
  const read = <T>(field: string, parse: (text: string) => T): T => {
    const text = values[field];
    if (!text) throw formError('required', field);
    try {
      return parse(text);
    } catch (error) {
      throw new FormError(toFormIssues(error, field));
    }
  };
  read('metric', String);
  return (values.figure2 ? ['', '2'] : ['']).map((suffix) => ({
    ...read(`period${suffix}`, (text) => readFigurePeriod(text, calendar)),
    equals: read(`figure${suffix}`, requireFigure),
  }));
}
