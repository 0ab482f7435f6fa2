// Recognising the manual's error messages in a paste of any length.
import { wordsIn } from "./search-words.js";

const ENOUGH = 0.7; // the share of a message that must be there. Its names and types may differ.
const PLENTY = 5; // so many pairs of words will do, however long the message
const ERROR_NAME = /\b(?:[A-Z][a-z]+[A-Z]\w*|[A-Z]*(?:Error|Exception|Warning)|ERROR|error): /;

/** Each word with the next. Numbers are left out, since the reader's will be different. */
function pairsIn(text) {
  const words = wordsIn(text.toLowerCase()).filter((word) => !/\d/.test(word));
  return words.slice(1).map((word, before) => `${words[before]} ${word}`);
}

/** What a traceback says went wrong, or all of any other text. */
export const complaintIn = (text) => text.split(ERROR_NAME).findLast((part) => part.trim()) ?? "";

/** The blocks whose messages are in the paste. The last comes first, as a traceback ends with its error. */
export function errorsIn(paste, blocks) {
  const report = paste.slice(Math.max(paste.search(ERROR_NAME), 0)); // without the code above it
  const places = new Map(pairsIn(report).map((pair, place) => [pair, place]));
  const found = [];
  for (const block of blocks.filter(({ kind }) => kind === "error")) {
    for (const message of block.defines) {
      const pairs = message.split("...").flatMap(pairsIn);
      const seen = pairs.filter((pair) => places.has(pair)).map((pair) => places.get(pair));
      if (seen.length >= PLENTY || seen.length / pairs.length >= ENOUGH) {
        found.push({ block, words: wordsIn(message), place: Math.max(...seen) });
      }
    }
  }
  return found.sort((a, b) => b.place - a.place);
}
