// Words, as search compares them: whatever their case, ending or side of the Atlantic.

const WORD = /[\p{L}\p{Nd}][\p{L}\p{Nd}\p{M}_]*/gu;
const JOINT = /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll})/u;
const GAP = /^[\s\p{P}`]{1,4}$/u; // between two words that are marked as one

const COMMON = new Set(
  `a an and are as at be by can do does for from how i if in is it its me my of on or s should t
  that the this to was we what when where which why with you your`.split(/\s+/),
);

const SPELLINGS = [
  [/(?<=...[iy])z(?=e|ing|ation)/, "s"],
  [/(?<=...)our/, "or"],
  [/(?<=..)tre(?=s?$)/, "ter"],
  [/(?<=.e)ll(?=ing|ed)/, "l"],
  [/^gray/, "grey"],
  [/^maneuver/, "manoeuvre"],
  [/^airplane/, "aeroplane"],
];

const ENDINGS = [
  [/(?<=..)ie[sd]$/, "y"],
  [/(?<=..[^su])s$/, ""],
  [/(?<=...)([bgmnpt])\1(ing|ed)$/, "$1"],
  [/(?<=....)(ing|ed)$/, ""],
  [/(?<=...(is|or|it))ation$/, ""],
  [/(?<=....t)ion$/, ""],
  [/(?<=....)e$/, ""],
];

const rewrite = (word, rules) => rules.reduce((text, rule) => text.replace(...rule), word);

export const wordsIn = (text) => text.match(WORD) ?? [];

/** "Behaviours" and "behaviors" are both "behaviors". */
export const spelling = (word) => rewrite(word.toLowerCase(), SPELLINGS);

/** "Truncated" and "truncation" are both "truncat". */
export const stem = (word) => rewrite(spelling(word), ENDINGS);

/** The words of a name such as td_target or ReplayMemory. */
export const partsOf = (word) => word.split(JOINT).filter(Boolean);

/** Leave out "the" and its like, unless there is nothing else. */
export function telling(words) {
  const isOnPolicy = (place) => /^on polic/i.test(`${words[place]} ${words[place + 1]}`);
  const rest = words.filter((word, place) => !COMMON.has(word.toLowerCase()) || isOnPolicy(place));
  return rest.length ? rest : words;
}

const known = new Map();

/** All that a word on a page can be found by. */
export function formsOf(word) {
  if (!known.has(word)) {
    known.set(word, [...new Set([spelling(word), stem(word), ...partsOf(word).map(stem)])]);
  }
  return known.get(word);
}

/** The [start, end] of each run of these words in a text. */
export function runsOf(words, text) {
  const wanted = new Set(words.map((word) => word.toLowerCase()));
  const runs = [];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!wanted.has(word.toLowerCase())) continue;
    const last = runs.at(-1);
    if (last && GAP.test(text.slice(last[1], index))) last[1] = index + word.length;
    else runs.push([index, index + word.length]);
  }
  return runs;
}
