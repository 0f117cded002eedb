import { sify } from 'chinese-conv';

/**
 * Speech as it would have been typed. A speech model picks traditional or simplified characters at random, marks sounds
 * as in "[Music]", and writes a pause as a full stop.
 */
export function cleanTranscript(transcript: string): string {
  const text = sify(transcript)
    .replace(/\[[^[\]]*\]/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, '')
    .replace(/[ .。!！]{1,20}$/, '')
    // A shorter word may be an abbreviation, as in "St. Louis".
    .replace(/(?<=\w{4})\.(?= [A-Z])/g, ',')
    .replace(/。/g, '，')
    .trim();
  return /[\p{L}\p{N}]/u.test(text) ? text : '';
}
