import type { AnalysisOutcome, CardParts } from '../../src/agent/outcome.js';
import type { Analysis } from '../../src/analysis/analysis.js';
import type { AnomalyReport, Attribution } from '../../src/analysis/built-in/insight.js';
import { createMetricFormatter } from '../../src/analysis/built-in/metric-formatter.js';
import type { Reply } from '../../src/conversation/reply.js';
import { formatColumnLabel } from '../../src/results/format/labels.js';
import { type Language, pickLabel } from '../../src/text/language.js';
import { attributionParagraphs } from '../blocks/attribution-blocks.js';
import { insightBlocks } from '../blocks/insight-blocks.js';
import { overviewBlocks, type ShownPart } from '../blocks/overview-blocks.js';
import { queryRunTitle } from '../blocks/query-summary.js';
import { anomalyBlocks } from '../blocks/time-series-blocks.js';
import type { CardBlock, CardContent } from '../card.js';
import { answerWords } from '../wording/answer.js';
import { overviewName, partsWords } from '../wording/parts.js';
import { problemCauseText } from '../wording/problems/problem-text.js';
import { comparisonText } from '../wording/queries/comparison.js';
import { dayText, periodText } from '../wording/queries/period.js';
import { filterTexts } from '../wording/queries/query.js';
import { resultWords } from '../wording/result.js';
import { answerCardContent, answerNoteTexts, replyStatusNotes } from './answer-card.js';

type PartsOutcome = AnalysisOutcome & { readonly parts: CardParts };
type PartsBody = Pick<CardContent, 'blocks' | 'summary'> & { readonly notes: readonly string[] };

/** An overview, several questions, or a watched day. */
export function partsCardContent(outcome: PartsOutcome, reply: Reply): CardContent {
  const { language } = reply;
  const { parts, analysis } = outcome;
  const { question: title, steps } = titledAnalysis(outcome, language);
  const { blocks, summary, notes } = buildBody(outcome, reply);
  const shown = new Set(blocks.flatMap((block) => (block.kind === 'notes' ? block.notes : [])));
  const missing = [
    ...(parts.leftOut ?? []).map((each) => ({ ...each, label: formatColumnLabel({ name: '', ...each }, language) })),
    ...steps.flatMap(({ title, error, detail }) =>
      error ? [{ label: title || partsWords[language].onePart, message: error, detail }] : [],
    ),
  ].map((each) => partsWords[language].leftOut(each.label, problemCauseText(each, language)));
  const general = answerNoteTexts(outcome, language).filter((note) => !shown.has(note));
  const computed: CardBlock = {
    kind: 'collapsible',
    title: answerWords[language].howComputed,
    fields: shownParts(outcome).flatMap(({ role, definitions }) =>
      role === 'summary'
        ? definitions.map(({ names, description, sql }) => ({
            label: pickLabel(names, language),
            text: description ?? sql,
          }))
        : [],
    ),
    code: analysis.steps[0]?.sql[0],
  };
  return {
    tone: parts.unusualDay ? 'warning' : 'answer',
    title,
    summary,
    blocks: [
      ...blocks,
      { kind: 'notes', notes: [...missing, ...general, ...notes, ...replyStatusNotes(reply)] },
      ...(parts.kind === 'questions' ? [] : [computed]),
    ],
  };
}

/** The analysis with the titles that its card has. Those of a card of several parts are worded only here. */
export function titledAnalysis({ analysis, parts }: AnalysisOutcome, language: Language): Analysis {
  if (!parts) return analysis;
  const steps = analysis.steps.map((step, index) => {
    const answer = parts.items[index]?.answer;
    if (answer) return { ...step, title: queryRunTitle(answer, language) };
    return step.insight ? { ...step, title: insightBlocks(step.insight, language).title } : step;
  });
  const first = parts.items.find(({ answer }) => answer)?.answer;
  if (parts.kind !== 'overview' || first?.query.kind !== 'metric') {
    const titles = steps.slice(0, parts.items.length).map(({ title }) => title);
    return { ...analysis, steps, question: titles.join(resultWords[language].separator) };
  }
  const { query } = first.query;
  const title = [
    overviewName(parts.names, language),
    ...filterTexts(query, first.description ?? {}, language),
    ...first.periods.map((period) => periodText(period, language)),
    typeof query.compare === 'string' && comparisonText(query.compare, language),
  ];
  return { ...analysis, steps, question: title.filter(Boolean).join(' · ') };
}

function shownParts({ analysis, parts }: PartsOutcome): ShownPart[] {
  return parts.items.flatMap(({ role, answer }, index) => {
    const result = analysis.steps[index]?.tables[0]?.result;
    return answer && result ? [{ ...answer, role, result }] : [];
  });
}

function buildBody(outcome: PartsOutcome, { language, id, traceId }: Reply): PartsBody {
  const insights = outcome.analysis.steps.map(({ insight }) => insight);
  const why = insights.find((insight) => insight?.kind === 'attribution');
  const search = insights.find((insight) => insight?.kind === 'anomalies');
  if (search) return watchBody(outcome.parts, search, why, language);
  if (outcome.parts.kind === 'overview') return overviewBlocks(outcome.parts, shownParts(outcome), why, language);
  const cards = shownParts(outcome).map((answer) =>
    answerCardContent(answer, { id, traceId, language, content: answer, actions: [] }),
  );
  return {
    blocks: cards.flatMap(({ title, blocks }, index): CardBlock[] => [
      { kind: 'text', text: `${index + 1}. ${title}` },
      ...blocks,
    ]),
    summary: cards.map(({ summary }) => summary).join(resultWords[language].separator),
    notes: [],
  };
}

function watchBody(
  { unusualDay }: CardParts,
  search: AnomalyReport,
  why: Attribution | undefined,
  language: Language,
): PartsBody {
  const [words, common] = [partsWords[language], resultWords[language]];
  const { start, value, low, high } = search.points.at(-1) as AnomalyReport['points'][number];
  const format = createMetricFormatter(search.measure, [value]).value;
  const label = formatColumnLabel(search.measure, language);
  const verdict = common.labelValue(
    unusualDay ? words.unusual : words.usual,
    words.usualRange(format(low), format(high)),
  );
  const reasons = why && attributionParagraphs(why, language);
  const against = why?.previous && words.against(periodText(why.previous, language));
  return {
    blocks: [
      { kind: 'headline', label, value: format(value) },
      { kind: 'text', text: verdict },
      ...(reasons ? [{ kind: 'text', text: [against, ...reasons].join('\n') } as const] : []),
      ...anomalyBlocks(search, language).blocks.filter(({ kind }) => kind === 'chart'),
    ],
    summary: [
      common.labelValue(`${label} · ${dayText(start, language)}`, format(value)),
      verdict,
      ...(reasons ?? []).slice(0, 1),
    ].join(common.separator),
    notes: [],
  };
}
