import type { AnswerNote } from '../../src/agent/outcome.js';
import { type Language, pickLabel } from '../../src/text/language.js';
import { addDays } from '../../src/text/periods/days.js';
import type { Period } from '../../src/text/periods/period.js';
import { checkFindingText } from './check-findings.js';
import { metricMethodText } from './queries/metric-methods.js';
import { dayText, periodText } from './queries/period.js';
import { sequenceNoteText } from './queries/sequence.js';
import { spanNames } from './queries/span-names.js';

const maxSpellingsListed = 6;

export function noteText(note: AnswerNote, language: Language): string {
  const localize = (en: string, zh: string): string => (language === 'en' ? en : zh);
  switch (note.kind) {
    case 'unfinished': {
      if (!isWholeCalendarPeriod(note.period)) return localize('Today is counted so far', '今天的数据只统计到目前');
      const period = periodText(note.period, language);
      return localize(`${period} is not over yet`, `${period}尚未结束`);
    }
    case 'known_from_step':
    case 'funnel_open':
    case 'cohorts_too_new':
      return sequenceNoteText(note, language);
    case 'complete_days': {
      const day = dayText(note.through, language);
      return withSubjects(
        localize(`Only complete days are counted, through ${day}`, `只统计数据完整的日期，截至${day}`),
        note.of,
        language,
      );
    }
    case 'data_end': {
      const day = note.lastDay && dayText(note.lastDay, language);
      const text = {
        whole: localize(`The latest data is from ${day}`, `数据只到${day}`),
        in_part: localize(
          `The latest data is from ${day}, and that day looks incomplete`,
          `数据只到${day}，且当天的数据看起来不完整`,
        ),
        outdated: localize(
          `The data was complete through ${day} at the last check; whether later days are loaded is not known`,
          `上次检查时数据完整到${day}，之后的数据是否已入库无法确认`,
        ),
        unknown: localize(
          'Where the data ends is not known, so the latest days may be missing',
          '无法确认数据更新到哪一天，最近几天的数据可能不全',
        ),
      };
      return withSubjects(text[note.state], note.of, language);
    }
    case 'like_for_like':
      return localize(
        'The period is not over yet, so both sides are counted up to the same day',
        '本期尚未结束，两期都只统计到同一天',
      );
    case 'daily_average':
    case 'daily_level':
    case 'open_on':
    case 'finer_table':
      return metricMethodText(note, language);
    case 'row_span': {
      const [name, span] = [pickLabel(note.names, language), spanNames[note.span]];
      return note.counted === 'prorated'
        ? localize(
            `“${name}” is kept by ${note.span}, so part of a ${note.span} is prorated by days`,
            `“${name}”按${span}记录，不足整${span}的部分按天数折算`,
          )
        : localize(
            `“${name}” counts each ${note.span} in full, including days still to come`,
            `“${name}”按整${span}计入，包含尚未到来的日子`,
          );
    }
    case 'truncated': {
      const rows = note.rows.toLocaleString('en');
      return localize(`Cut off at ${rows} rows; there are more`, `结果超过 ${rows} 行，只取了前 ${rows} 行`);
    }
    case 'cells_cut':
      return localize('Some very long values were cut short', '部分过长的内容已被截断');
    case 'masked': {
      const columns = note.columns.map(({ column }) => column);
      return localize(`Masked for you: ${columns.join(', ')}`, `已脱敏的字段：${columns.join('、')}`);
    }
    case 'limited_rows':
      return localize('Counts only the rows that you have access to', '只统计了你有权限查看的数据');
    case 'small_groups':
      return localize(
        `Groups of fewer than ${note.minGroupSize} rows are withheld`,
        `少于 ${note.minGroupSize} 条记录的分组不予显示`,
      );
    case 'spellings': {
      const quoted = note.values.slice(0, maxSpellingsListed).map((value) => `“${value}”`);
      const list = quoted.join(localize(', ', '、')) + (note.values.length > quoted.length ? '…' : '');
      return {
        combined: localize(`These spellings are taken as one value: ${list}`, `以下写法已视为同一个值：${list}`),
        apart: localize(`These spellings are listed separately: ${list}`, `以下写法是分开统计的：${list}`),
        unchecked: localize(
          `The search for other spellings of ${list} did not finish, so the filter may miss some`,
          `未能查完${list}是否还有其他写法，筛选可能有遗漏`,
        ),
      }[note.state];
    }
    case 'assumption':
      return localize(`Assumed: ${note.text}`, `假设：${note.text}`);
    case 'preference':
      return localize(`As you asked me to remember: ${note.text}`, `按你的偏好：${note.text}`);
    case 'private_preference':
      return localize('Follows a preference that the asker had me remember', '已按提问人让我记住的偏好处理');
    case 'from_files':
      return localize(
        `From ${note.names.join(', ')}. Say “start over” to go back to the database`,
        `数据来自 ${note.names.join('、')}，说“重新开始”可回到数据库`,
      );
    case 'not_written':
      return localize(
        'No written summary could be made; these are the steps’ own results',
        '没能生成文字总结，以下是各步骤的结果',
      );
    case 'reused':
      return localize('Understood the same way as when it was asked before', '沿用了此前对这个问题的理解');
    case 'finding':
      return checkFindingText(note.finding, language);
    case 'cached':
      return localize(`Fetched ${timeAgoText(note.ageMs, language)}`, `数据取自${timeAgoText(note.ageMs, language)}`);
    case 'late':
      return localize(
        `Sorry for the delay: this was asked ${timeAgoText(note.byMs, language)}`,
        `抱歉回复晚了：这是${timeAgoText(note.byMs, language)}的提问`,
      );
    case 'uncertain_identity':
      return localize(
        'I could not look you up just now, so only what everyone may see was used',
        '暂时查不到你的身份信息，只使用了所有人都可查看的数据',
      );
  }
}

function withSubjects(text: string, subjects: readonly (readonly string[])[] | undefined, language: Language): string {
  if (!subjects) return text;
  const labels = subjects.map((names) => pickLabel(names, language));
  return language === 'en' ? `${labels.join(', ')}: ${text}` : `${labels.join('、')}：${text}`;
}

/** True for a day, a week or whole months. Any other unfinished period ends today. */
function isWholeCalendarPeriod({ start, end, unit }: Period): boolean {
  if (start === null || end === null) return false;
  return end === addDays(start, unit === 'week' ? 7 : 1) || (start.endsWith('-01') && end.endsWith('-01'));
}

function timeAgoText(ms: number, language: Language): string {
  const seconds = Math.max(1, Math.round(ms / 1000));
  const [unit, size] =
    seconds < 90 ? (['second', 1] as const) : seconds < 5400 ? (['minute', 60] as const) : (['hour', 3600] as const);
  return new Intl.RelativeTimeFormat(language).format(-Math.round(seconds / size), unit);
}
