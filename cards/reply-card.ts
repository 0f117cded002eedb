import type { Reply } from '../src/conversation/reply.js';
import { controlBlocks } from './blocks/control-blocks.js';
import { queryRunTitle } from './blocks/query-summary.js';
import { withSourceNote } from './blocks/source-note.js';
import { uploadBlocks } from './blocks/upload-blocks.js';
import type { Card, CardBlock, CardContent } from './card.js';
import { analysisCardContent } from './replies/analysis-card.js';
import {
  answerCardContent,
  doubleCheckCardContent,
  explanationCardContent,
  replyStatusNotes,
} from './replies/answer-card.js';
import { approvalCardContent } from './replies/approval-card.js';
import { definitionCardContent } from './replies/definition-card.js';
import { failureCardContent } from './replies/failure-card.js';
import { handOffCardContent, scheduleListCardContent, whoamiOrStatusCardContent } from './replies/notice-card.js';
import { analysisSummaryBlocks } from './report/summary.js';
import { answerWords } from './wording/answer.js';
import { conversationWords } from './wording/conversation.js';
import { describeLooks } from './wording/looks.js';
import { noteText } from './wording/notes.js';
import { resultWords } from './wording/result.js';
import { shownScheduleText } from './wording/schedule.js';
import { fullAnswerWords } from './wording/web/full-answer.js';

export function buildReplyCard(reply: Reply): Card {
  const cardContent = withHeardTitle(buildCardContent(reply), reply);
  const blocks = [
    ...withSourceNote(cardContent.blocks, reply).filter((block) => block.kind !== 'notes' || block.notes.length > 0),
    ...(reply.fullUrl
      ? [{ kind: 'link', label: fullAnswerWords[reply.language].open, url: reply.fullUrl } as const]
      : []),
    ...controlBlocks(reply),
  ];
  return { ...cardContent, blocks, language: reply.language, restricted: reply.restricted ?? false };
}

/** A misheard word changes the answer, so the transcript comes first. The card's own title moves below it. */
function withHeardTitle(content: CardContent, { heard }: Reply): CardContent {
  if (!heard) return content;
  const ownTitle: CardBlock[] = content.title ? [{ kind: 'text', text: content.title }] : [];
  return { ...content, title: `🎤 “${heard}”`, blocks: [...ownTitle, ...content.blocks] };
}

function buildCardContent(reply: Reply): CardContent {
  const { content, language } = reply;
  const words = conversationWords[language];
  const suggestionsIntro = (suggestions: readonly string[]): CardBlock[] =>
    suggestions.length > 0 ? [{ kind: 'text', text: words.suggestionsIntro }] : [];
  switch (content.kind) {
    case 'answer':
      return answerCardContent(content, reply);
    case 'file':
      return answerCardContent(content.answer, reply);
    case 'explanation':
      return explanationCardContent(content, reply);
    case 'double_check':
      return doubleCheckCardContent(content, reply);
    case 'analysis':
      return analysisCardContent(content, reply);
    case 'report':
      return analysisCardContent(content.findings, reply);
    case 'definition':
      return definitionCardContent(content.definition, language);
    case 'sql': {
      const notes = content.findings.map((finding) => noteText({ kind: 'finding', finding }, language));
      return textContent(
        'answer',
        queryRunTitle(content.queryRun, language),
        { kind: 'code', code: content.queryRun.sql },
        { kind: 'notes', notes },
      );
    }
    case 'upload':
      return { tone: 'answer', ...uploadBlocks(content.imported, language) };
    case 'schedules':
      return scheduleListCardContent(content, language);
    case 'hand_off':
      return handOffCardContent(content, language);
    case 'approval':
      return approvalCardContent(content, reply);
    case 'failure':
      return failureCardContent(content, reply, suggestionsIntro(content.suggestions ?? []));
    case 'clarify':
      if (content.missing) return textContent('question', words.whichPeriod);
      if (content.options[0]?.readings) return textContent('question', content.text);
      return textContent('question', content.by === 'model' ? content.text : words.whichMeaning(content.text));
    case 'chat':
      return textContent('plain', content.text || words.help, {
        kind: 'notes',
        notes: content.cited.map((source) => resultWords[language].labelValue(answerWords[language].knowledge, source)),
      });
    case 'small_talk':
      return textContent('plain', words.smallTalk[content.topic]);
    case 'help':
      return textContent(
        'plain',
        [content.about, words.help, content.tables.length > 0 && words.tables(content.tables)]
          .filter(Boolean)
          .join('\n'),
        { kind: 'notes', notes: [words.commands] },
        ...suggestionsIntro(content.suggestions),
      );
    case 'needs_model':
      return textContent(
        'warning',
        words.needsModel,
        { kind: 'notes', notes: replyStatusNotes(reply) },
        ...suggestionsIntro(content.suggestions),
      );
    case 'progress':
      if (typeof content.stage === 'string') return textContent('progress', words.stages[content.stage]);
      return 'looking' in content.stage
        ? textContent('progress', describeLooks(content.stage.looking, language))
        : {
            tone: 'progress',
            title: content.stage.question || undefined,
            ...analysisSummaryBlocks(content.stage, language),
          };
    case 'sign_in':
      return textContent('plain', words.signIn.text, {
        kind: 'link',
        label: words.signIn[content.toWeb ? 'web' : 'console'],
        url: content.url,
      });
    case 'notice':
      return textContent(
        content.topic === 'pick_agent' || content.topic === 'pick_source' ? 'question' : 'plain',
        words.notices[content.topic](
          content.schedule ? shownScheduleText(content.schedule, reply.language) : content.subject,
        ),
      );
    default:
      return whoamiOrStatusCardContent(content, reply);
  }
}

function textContent(tone: Card['tone'], text: string, ...extraBlocks: CardBlock[]): CardContent {
  return { tone, summary: text, blocks: [{ kind: 'text', text }, ...extraBlocks] };
}
