import { englishCardinalPattern, englishOrdinalPattern, parseNumberWords } from '../../number-words.js';
import { type PeriodRule, type PeriodTokenKind, periodRule } from '../grammar/token.js';
import { parseEnglishUnit } from './english-rules.js';

const unit = '(?:day|week|fortnight|month|quarter|year|decade)';
const count = `(?:\\d+(?:\\.\\d+)?|an?|half an?|(?:a )?few|several|(?:a )?couple(?: of)?|${englishCardinalPattern})`;
const relativeWords = '(?:this|last|past|previous|prior|next|coming|recent|trailing)';
const weekday = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const season = '(?:spring|summer|autumn|fall|winter|season|holidays?|semester|term)';
const holidays =
  "christmas|xmas|easter|thanksgiving|halloween|black friday|cyber monday|good friday|(?:chinese |lunar )?new year(?:'?s)?(?: day| eve)?|(?:spring|mid-autumn|dragon boat) festival|golden week|march madness|april fool(?:'?s'?)?(?: day)?|ramadan|eid(?: al[ -]\\w+)?|diwali|hanukkah|passover|double (?:11|eleven|12)|(?:saint|st\\.?) patrick(?:'?s day)?|(?:labou?r|independence|memorial|national|boxing|prime|may|valentine|mother|father|single|veteran|president|women)(?:'?s'?)? day";

const wordRule = (source: string, kind: PeriodTokenKind): PeriodRule => periodRule(`(?:${source})(?![a-z])`, kind);

/** The English words that join periods, and those that show a phrase to be more than the grammar can read. */
export const englishConnectorRules: readonly PeriodRule[] = [
  wordRule("of|in|on|'s", 'of'),
  wordRule('(?:, )?(?:and|or)', 'and'),
  wordRule('versus|against|(?:as )?compared (?:to|with)|than|over|with', 'versus'),
  // "Compare March to April" and "the difference between March and April" name two periods, not a range.
  wordRule('(?<=\\bcompar(?:e|es|ing|ison)\\b(?:(?!\\bfrom\\b)[^.?!]){0,80})to', 'versus'),
  wordRule('(?<=\\b(?:differences?|gap|comparison|compare)\\b[^.?!]{0,40})between', 'other'),
  wordRule('to', 'to'),
  wordRule(
    'until|till?|through|thru|up (?:to|until|through)(?: and including)?|as (?:of|at)|on or before|no later than',
    'until',
  ),
  wordRule('between', 'between'),
  wordRule('from', 'from'),
  wordRule('(?:ever )?since|on or after', 'since'),
  wordRule('(?:starting|beginning)(?: from| on)?|(?<=(?:day|week|month)s?), from', 'starting'),
  wordRule(`(?<=${unit}s? )end(?:ing|ed)(?: on| in)?`, 'ending'),
  wordRule('before|prior to|earlier than', 'before'),
  wordRule('after|later than', 'after'),
  periodRule('pre-', 'before'),
  periodRule('post-', 'after'),
  periodRule('(?:mid|early|late)-', 'prefix'),
  wordRule('(?:before|after|pre|post)[ -](?:tax(?:es)?|vat|discounts?|refunds?|returns|fees|costs)', 'other'),
  wordRule('(?:the )?week (?:of|commencing|beginning|starting)(?: on)?|w/c', 'weekOf'),
  wordRule('onwards?|(?:and|or) (?:later|after|beyond|since)(?= ?(?:$|[.?!,]|by ))|on(?= ?(?:$|[.?!,]))', 'onwards'),
  wordRule('(?:and|or) (?:earlier|before)(?= ?(?:$|[.?!,]|by ))', 'orEarlier'),
  wordRule('(?:up )?to[ -]date|so far|thus far', 'toDate'),
  periodRule(
    "(?:, ?)?(?:\\( ?)?(?:but )?(?:(including|incl\\.?|counting|inclusive of)|(?:not|without) (?:including|counting)|excluding|excl\\.?|except(?: for)?|exclusive of|ex|without|not) today(?![a-z'])(?: ?\\))?",
    ([, included]) => ({ kind: 'bound', bound: { included: !!included, today: true } }),
  ),
  periodRule('(?:, ?)?(?:\\( ?)?(in|ex)clusive(?![a-z]| of\\b)(?: ?\\))?', ([, side]) => ({
    kind: 'bound',
    bound: { included: side === 'in', today: false },
  })),
  wordRule('(?:up )?(?:to|until|through),? but (?:not including|excluding)', 'qualifier'),
  // The period after these is the one that is not wanted.
  wordRule(
    '(?:, ?)?(?:excluding|excl\\.?|except(?: for)?|(?:but )?not(?: including| counting)?|other than|apart from|outside|without)',
    'prefix',
  ),
  wordRule('(?:right )?now|(?:the )?present', 'now'),

  periodRule(`(the )?(?:(${count})[ -])?(?:fiscal )?(${unit})(s)?(?![a-z])`, ([text, the, n, of, plural]) => {
    const exact = !/fortnight|decade|fiscal|half|few|several|couple|\./.test(text) && (n !== undefined || !plural);
    const length = {
      unit: parseEnglishUnit(of),
      count: n === undefined || n === 'an' ? 1 : parseNumberWords(n),
      definite: !!the || !n,
    };
    return { kind: 'duration', length: exact ? length : undefined };
  }),
  // A unit used for grouping or ranking is not a duration.
  wordRule(
    `(?:by|per|each|every|which|what|top|bottom|\\w+est(?<!latest)|worst|peak|record) (?:${count} )?${unit}s?(?! \\d| ago)`,
    'other',
  ),
  wordRule(`(?<=\\b(?:top|bottom|best|worst) \\d+ |\\bby \\w+(?: and|,) )${unit}s?`, 'other'),
  wordRule(`(?:the )?(?:${holidays})|recently|lately|tonight|overnight|eo[ymq]|year[ -]end`, 'vague'),
  wordRule(
    `(?:the )?${relativeWords} (?:(?:few|several|couple(?: of)?|\\d+\\.\\d+|\\d+ ?(?:-|to|or) ?\\d+) ${unit}s?|${unit}s|fortnight|decade|century|night|morning|afternoon|evening|${season})`,
    'vague',
  ),
  wordRule(
    `(?:the )?${relativeWords} (?:${count} ?)?(?:hours?|hrs?|h|minutes?|mins?|(?:business|working|work|trading) ?days?|weekdays?|weekends|${weekday}s)`,
    'vague',
  ),
  wordRule(
    `${count} (?:hours?|minutes?|fortnights?) ago|(?:(?:a )?few|several|(?:a )?couple(?: of)?) ${unit}s ago|${count} ${unit}s? (?:later|earlier|back|from now)|in ${count} ${unit}s?(?= on )`,
    'vague',
  ),
  wordRule(
    `(?:the )?(?:same|that|corresponding) (?:${unit}|period|weekend)|(?:the )?(?:${englishOrdinalPattern}|final|every|each) (?:${weekday}|weekend|(?:business|working) day)`,
    'vague',
  ),
  wordRule(
    `(?:the )?(?:(?:19|20)\\d0'?s|${englishOrdinalPattern} +century)|(?:the )?(?:rest|remainder|remaining) of (?:the )?${unit}`,
    'vague',
  ),
  wordRule(`(?:the )?(?:${count}[ -])?(?:fiscal )?${unit}s? (?:leading up to|around|following|preceding)`, 'qualifier'),
  wordRule(`(?:earl(?:y|ier)|later?) in the ${unit}|(?:the )?${unit} (?:before|after)(?= ?(?:$|[.?!,]))`, 'vague'),
  wordRule(
    'early|earlier|late|later|mid|around|circa|approximately|every|each|fiscal|financial|lunar|academic|school year|tax year' +
      '|this|last|next|previous|(?:the )?(?:middle|rest|remainder|half|close|eve|part|turn) of|(?:starting|beginning) in' +
      `|(?:(?:more|less|fewer) than|over|at least|within)(?= ${count} ${unit}s? (?:ago|after|before|of))|within(?= an? ${unit})` +
      '|by(?= (?:the end|january|february|march|april|may|june|july|august|september|october|november|december)\\b)',
    'prefix',
  ),
  wordRule(
    `(?:the )?(?:${season}|mornings?|afternoons?|evenings?|(?<!\\b(?:room|hotel|bed|many) )nights?|weekdays?|weekends|${weekday}s|(?:business|working) (?:days?|hours))` +
      "|(?:at )?(?:noon|midnight|\\d\\d?(?::\\d\\d)? ?(?:[ap]m|o'clock))|at \\d\\d?:\\d\\d" +
      `|(?<=(?:\\dth|\\dst|\\dnd|\\drd|day|week|half) of )the ${unit}|and a half|but one` +
      '|(?:, ?)?(?:including|excluding|except|incl\\.?|excl\\.?)(?= (?:today|yesterday|this|the current|week))',
    'qualifier',
  ),
  wordRule('(day|week|month|quarter|year)[ -](?:over|on)[ -]\\1|days? of (?:the )?(?:week|month)(?! \\d| of)', 'other'),
];
