import { sify } from 'chinese-conv';

/**
 * Speech as it would have been typed. A speech model picks traditional or simplified characters at random, marks sounds
 * as in "[Music]", and ends the text with a full stop.
 */
export function cleanTranscript(transcript: string): string {
  const text = sify(transcript)
    .replace(/\[[^[\]]*\]/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, '')
    .replace(/[ .。!！]{1,20}$/, '')
    .trim();
  return /[\p{L}\p{N}]/u.test(text) ? text : '';
}
