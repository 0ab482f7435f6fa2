// Finding the blocks that answer a query, best first. tools/site/search.py writes the index.
import MiniSearch from "../vendor/minisearch/dist/es/index.js";
import { complaintIn, errorsIn } from "./search-errors.js";
import { formsOf, partsOf, spelling, stem, telling, wordsIn } from "./search-words.js";

const MOST_RESULTS = 30;
const MOST_FROM_A_PAGE = 4;
const MOST_WORDS = 12;
const LONGEST_WORD = 40;
const SHORTEST_PREFIX = 3;
const TYPOS = [
  { letters: 4, wrong: 1 },
  { letters: 5, wrong: 2 }, // a swapped pair counts as two
];
const ENOUGH_WORDS = 0.5; // the share of a query that a block must hold
const CANDIDATES = 300; // the library's best, which are then ranked here
const PHRASE_WEIGHT = 2.5;
const FIELD_WEIGHTS = { title: 2, defines: 1, text: 1, context: 0.3 };
const KIND_WEIGHTS = { term: 1.6, title: 1.6, name: 0.8, field: 0.8, code: 0.5 };

/** The ways in which a block can define what was asked for, best first. */
const DEFINITIONS = ["full name", "term", "short name", "title", "text", "heading", "code", "name", "field"];

const phrase = (text) => ` ${telling(wordsIn(text).flatMap(partsOf)).map(stem).join(" ")} `;
const lastPart = (name) => name.split(/[./]/).at(-1);

/** Lower is better: a definition of just these words, then of what they may be short or wrong for. */
function standing({ kind, defines }, query, terms) {
  const place = (way) => DEFINITIONS.indexOf(way);
  if (kind === "error") return Infinity;
  if (kind === "name") {
    if (defines.includes(query.name)) return place("full name");
    if (defines.some((name) => name.endsWith(`.${query.name}`))) return place("short name");
  }
  const names = kind === "name" ? [...defines, lastPart(defines[0])] : defines;
  if (names.some((name) => phrase(name) === query.phrase)) return place(kind);
  const isMeant = (name) => {
    const words = telling(wordsIn(name));
    const matched = (word) => terms.includes(spelling(word)) || terms.includes(stem(word));
    return words.length === query.words.length && words.every(matched);
  };
  return names.some(isMeant) ? DEFINITIONS.length + place(kind) : Infinity;
}

const quoted = (block) => block.lead ?? block;

/** A passage comes once, and a page a few times. */
function varied(results) {
  const kept = [];
  for (const result of results) {
    const samePage = kept.filter(({ block }) => block.page === result.block.page);
    const shown = samePage.some(({ block }) => quoted(block) === quoted(result.block));
    if (!shown && samePage.length < MOST_FROM_A_PAGE) kept.push(result);
  }
  return kept.slice(0, MOST_RESULTS);
}

/** Each block with its page and the words round it. A heading has no text, so it borrows a `lead`. */
function blocksOf(page) {
  const blocks = page.blocks.map((block) => ({ ...block, page }));
  blocks.forEach((block, place) => {
    const introduction = block.kind === "code" ? blocks[place - 1]?.text : "";
    block.context = [page.title, block.section, introduction].join(" ");
    const next = block.text ? null : blocks.slice(place + 1).find(({ kind }) => kind !== "code");
    if (next?.kind === "text") block.lead = next;
  });
  return blocks;
}

export class Finder {
  constructor(pages) {
    this.blocks = pages.flatMap(blocksOf);
    this.index = new MiniSearch({
      fields: Object.keys(FIELD_WEIGHTS),
      tokenize: wordsIn,
      processTerm: formsOf,
      searchOptions: {
        tokenize: (term) => [term],
        processTerm: (term) => term,
        boost: FIELD_WEIGHTS,
        bm25: { k: 1.2, b: 0.4, d: 0.5 }, // a low b: a short block is little better than a long one
      },
    });
    this.index.addAll(this.blocks.map((block, id) => ({ ...block, id, defines: block.defines.join(" ") })));
  }

  /** How to look for one word: as it is, as the start of a word, or failing those as a typo. */
  lookups(word, isLast) {
    const whole = { queries: [stem(word)] };
    const start = { queries: [spelling(word)], prefix: isLast || word.length >= SHORTEST_PREFIX };
    const typos = TYPOS.filter(({ letters }) => word.length >= letters).map(({ wrong }) => [
      { queries: [spelling(word)], fuzzy: wrong },
    ]);
    const ways = [isLast && word.length >= SHORTEST_PREFIX ? [whole, start] : [whole], [start], ...typos];
    return ways.find((queries) => this.index.search({ queries }).length) ?? [];
  }

  /** The blocks that hold most of the words. One may lean on its context for some, but not all. */
  candidates(words) {
    const lookups = words.map((word, place) => this.lookups(word, place === words.length - 1));
    const hits = this.index.search({ queries: lookups.flat() });
    const held = ({ queryTerms }) =>
      lookups.filter((ways) => ways.some(({ queries }) => queryTerms.includes(queries[0]))).length;
    const own = hits.filter(({ match }) => Object.values(match).flat().some((field) => field !== "context"));
    const most = Math.max(...own.map(held), words.length * ENOUGH_WORDS);
    return own.filter((hit) => held(hit) === most).slice(0, CANDIDATES);
  }

  ranked(text) {
    const all = wordsIn(text).map((word) => word.slice(0, LONGEST_WORD));
    const words = [...new Set(telling(all))].slice(0, MOST_WORDS);
    const query = { words, name: text.trim().replace(/\(\)?$/, ""), phrase: phrase(words.join(" ")) };
    const results = this.candidates(words).map(({ id, score, terms }) => {
      const block = this.blocks[id];
      const content = `${block.title} ${block.text}`;
      const together = words.length > 1 && phrase(content).includes(query.phrase);
      const isMatch = (word) => formsOf(word).some((form) => terms.includes(form));
      return {
        block,
        words: wordsIn(content).filter(isMatch),
        standing: standing(block, query, terms),
        score: score * (KIND_WEIGHTS[block.kind] ?? 1) * (together ? PHRASE_WEIGHT : 1),
      };
    });
    return results.sort((a, b) => a.standing - b.standing || b.score - a.score);
  }

  /** A list of `{ block, words }`: the words are those that matched, as the block spells them. */
  find(text) {
    return varied([...errorsIn(text, this.blocks), ...this.ranked(complaintIn(text))]);
  }
}
