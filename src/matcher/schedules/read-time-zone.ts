import { type PhraseReader, take } from './phrase-reader.js';

/** Names that are not a zone's own city. CST, IST and BST each mean several zones, so they are asked about. */
const otherNames: Record<string, string> = {
  UTC: 'utc|gmt',
  'Asia/Shanghai': 'beijing|china|北京|上海|中国',
  'Asia/Hong_Kong': 'hkt|香港',
  'Asia/Singapore': 'sgt|新加坡',
  'Asia/Tokyo': 'jst|japan|东京|日本',
  'Asia/Kolkata': 'india|印度',
  'Europe/London': 'uk|伦敦|英国',
  'Europe/Berlin': 'cet|cest|柏林|德国',
  'America/New_York': 'et|est|edt|eastern|纽约|美东',
  'America/Los_Angeles': 'pt|pst|pdt|pacific|洛杉矶|美西',
};

const zonesByName = new Map([
  ...Intl.supportedValuesOf('timeZone').flatMap((zone) =>
    [zone, zone.slice(zone.lastIndexOf('/') + 1).replaceAll('_', ' ')].map(
      (name) => [name.toLowerCase(), zone] as const,
    ),
  ),
  ...Object.entries(otherNames).flatMap(([zone, names]) => names.split('|').map((name) => [name, zone] as const)),
]);

// A place alone may be a filter on the data, so it needs the word "time".
const zonePattern =
  ',? ?\\(?(?:in |按)?(?:([a-z]+(?: [a-z]+){0,2}?) time(?: ?zone)?\\b|([a-z]+(?:/[a-z_-]+)+)|(utc|gmt|[a-z]{1,3}t|eastern|pacific)\\b(?! ?[+-])|([\\u4e00-\\u9fff]{2,3}?)时间)\\)?';

/** Stays in place at a name that it does not know. */
export function readTimeZone(reader: PhraseReader): string | undefined {
  const { position } = reader;
  const zone = zonesByName.get(take(reader, zonePattern)?.slice(1).find(Boolean)?.toLowerCase() ?? '');
  if (!zone) reader.position = position;
  return zone;
}
