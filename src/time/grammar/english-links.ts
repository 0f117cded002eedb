import { unitOf } from './english-rules.js';
import { englishCardinal, englishOrdinal, numberOf } from './numerals.js';
import { type Kind, type Rule, rule } from './token.js';

const unit = '(?:day|week|fortnight|month|quarter|year|decade)';
const count = `(?:\\d+(?:\\.\\d+)?|an?|half an?|(?:a )?few|several|(?:a )?couple(?: of)?|${englishCardinal})`;
const near = '(?:this|last|past|previous|prior|next|coming|recent|trailing)';
const weekday = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const season = '(?:spring|summer|autumn|fall|winter|season|holidays?|semester|term)';
const holidays =
  "christmas|xmas|easter|thanksgiving|halloween|black friday|cyber monday|good friday|(?:chinese |lunar )?new year(?:'?s)?(?: day| eve)?|(?:spring|mid-autumn|dragon boat) festival|golden week|march madness|april fool(?:'?s'?)?(?: day)?|ramadan|eid(?: al[ -]\\w+)?|diwali|hanukkah|passover|double (?:11|eleven|12)|(?:saint|st\\.?) patrick(?:'?s day)?|(?:labou?r|independence|memorial|national|boxing|prime|may|valentine|mother|father|single|veteran|president|women)(?:'?s'?)? day";

const words = (source: string, kind: Kind): Rule => rule(`(?:${source})(?![a-z])`, kind);

/** The English words that join periods, and those that show a phrase to be more than the grammar can read. */
export const englishLinks: readonly Rule[] = [
  words("of|in|on|'s", 'of'),
  words('(?:, )?(?:and|or)', 'and'),
  words('versus|against|(?:as )?compared (?:to|with)|than|over|with', 'versus'),
  // "Compare March to April" and "the difference between March and April" name two periods, not a range.
  words('(?<=\\bcompar(?:e|es|ing|ison)\\b(?:(?!\\bfrom\\b)[^.?!]){0,80})to', 'versus'),
  words('(?<=\\b(?:differences?|gap|comparison|compare)\\b[^.?!]{0,40})between', 'other'),
  words('to', 'to'),
  words(
    'until|till?|through|thru|up (?:to|until|through)(?: and including)?|as (?:of|at)|on or before|no later than',
    'until',
  ),
  words('between', 'between'),
  words('from', 'from'),
  words('(?:ever )?since|on or after', 'since'),
  words('(?:starting|beginning)(?: from| on)?|(?<=(?:day|week|month)s?), from', 'starting'),
  words(`(?<=${unit}s? )end(?:ing|ed)(?: on| in)?`, 'ending'),
  words('before|prior to|earlier than', 'before'),
  words('after|later than', 'after'),
  rule('pre-', 'before'),
  rule('post-', 'after'),
  rule('(?:mid|early|late)-', 'prefix'),
  words('(?:before|after|pre|post)[ -](?:tax(?:es)?|vat|discounts?|refunds?|returns|fees|costs)', 'other'),
  words('(?:the )?week (?:of|commencing|beginning|starting)(?: on)?|w/c', 'weekOf'),
  words('onwards?|(?:and|or) (?:later|after|beyond|since)(?= ?(?:$|[.?!,]|by ))|on(?= ?(?:$|[.?!,]))', 'onwards'),
  words('(?:and|or) (?:earlier|before)(?= ?(?:$|[.?!,]|by ))', 'orEarlier'),
  words('(?:up )?to[ -]date|so far|thus far', 'toDate'),
  words('(?:right )?now|(?:the )?present', 'now'),

  rule(`(the )?(?:(${count})[ -])?(?:fiscal )?(${unit})(s)?(?![a-z])`, ([text, the, n, of, plural]) => {
    const exact = !/fortnight|decade|fiscal|half|few|several|couple|\./.test(text) && (n !== undefined || !plural);
    const length = { unit: unitOf(of), count: n === undefined || n === 'an' ? 1 : numberOf(n), definite: !!the || !n };
    return { kind: 'duration', length: exact ? length : undefined };
  }),
  // A unit that the answer is grouped or ranked by is no length of time.
  words(
    `(?:by|per|each|every|which|what|top|bottom|\\w+est(?<!latest)|worst|peak|record) (?:${count} )?${unit}s?(?! \\d| ago)`,
    'other',
  ),
  words(`(?<=\\b(?:top|bottom|best|worst) \\d+ |\\bby \\w+(?: and|,) )${unit}s?`, 'other'),
  words(`(?:the )?(?:${holidays})|recently|lately|tonight|overnight|eo[ymq]|year[ -]end`, 'vague'),
  words(
    `(?:the )?${near} (?:(?:few|several|couple(?: of)?|\\d+\\.\\d+|\\d+ ?(?:-|to|or) ?\\d+) ${unit}s?|${unit}s|fortnight|decade|century|night|morning|afternoon|evening|${season})`,
    'vague',
  ),
  words(
    `(?:the )?${near} (?:${count} ?)?(?:hours?|hrs?|h|minutes?|mins?|(?:business|working|work|trading) ?days?|weekdays?|weekends|${weekday}s)`,
    'vague',
  ),
  words(
    `${count} (?:hours?|minutes?|fortnights?) ago|(?:(?:a )?few|several|(?:a )?couple(?: of)?) ${unit}s ago|${count} ${unit}s? (?:later|earlier|back|from now)|in ${count} ${unit}s?(?= on )`,
    'vague',
  ),
  words(
    `(?:the )?(?:same|that|corresponding) (?:${unit}|period|weekend)|(?:the )?(?:${englishOrdinal}|final|every|each) (?:${weekday}|weekend|(?:business|working) day)`,
    'vague',
  ),
  words(
    `(?:the )?(?:(?:19|20)\\d0'?s|${englishOrdinal} +century)|(?:the )?(?:rest|remainder|remaining) of (?:the )?${unit}`,
    'vague',
  ),
  words(`(?:the )?(?:${count}[ -])?(?:fiscal )?${unit}s? (?:leading up to|around|following|preceding)`, 'qualifier'),
  words(`(?:earl(?:y|ier)|later?) in the ${unit}|(?:the )?${unit} (?:before|after)(?= ?(?:$|[.?!,]))`, 'vague'),
  words(
    'early|earlier|late|later|mid|around|circa|approximately|every|each|fiscal|financial|lunar|academic|school year|tax year' +
      '|this|last|next|previous|(?:the )?(?:middle|rest|remainder|half|close|eve|part|turn) of|(?:starting|beginning) in' +
      `|(?:(?:more|less|fewer) than|over|at least|within)(?= ${count} ${unit}s? (?:ago|after|before|of))|within(?= an? ${unit})` +
      '|by(?= (?:the end|january|february|march|april|may|june|july|august|september|october|november|december)\\b)',
    'prefix',
  ),
  words(
    `(?:the )?(?:${season}|mornings?|afternoons?|evenings?|(?<!\\b(?:room|hotel|bed|many) )nights?|weekdays?|weekends|${weekday}s|(?:business|working) (?:days?|hours))` +
      "|(?:at )?(?:noon|midnight|\\d\\d?(?::\\d\\d)? ?(?:[ap]m|o'clock))|at \\d\\d?:\\d\\d" +
      `|(?<=(?:\\dth|\\dst|\\dnd|\\drd|day|week|half) of )the ${unit}|and a half` +
      '|(?:, ?)?(?:including|excluding|except|incl\\.?|excl\\.?)(?= (?:today|yesterday|this|the current|week))',
    'qualifier',
  ),
  words('(day|week|month|quarter|year)[ -](?:over|on)[ -]\\1|days? of (?:the )?(?:week|month)(?! \\d| of)', 'other'),
];
