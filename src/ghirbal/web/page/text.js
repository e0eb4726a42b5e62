// Users' texts, each part running in its own direction.

import { el } from "./dom.js";

// A text can be a megabyte long, and an element for each word would freeze the page.
const MOST_SPANS = 2000;
// Left to the browser, "@name" and "#Tag" among Arabic words would read "name@" and "Tag#".
const TAGS_AND_LINKS = /(?:RT )?@\w+|https?:\/\/[!-~]+|#[\p{L}\p{M}\p{N}_]+/gu;
const graphemes = new Intl.Segmenter();

/** That of most of its words. dir="auto" would take "RT @name: …" for English. */
export function directionOf(text) {
  for (const sample of [text.replace(TAGS_AND_LINKS, " "), text.replace(/\S*[@/]\S*/g, " ")]) {
    const [arabic, latin] = [/\p{sc=Arabic}\S*/gu, /\p{sc=Latin}\S*/gu].map((word) => count(sample, word));
    if (arabic + latin > 0) return arabic >= latin ? "rtl" : "ltr";
  }
  return "auto";
}

/** A text, with `wrap(piece, span)` around each span. Spans count code points, as Python does. */
export function postText(text, spans = [], wrap = null) {
  const marks = wholeGraphemes(text, spans.slice(0, MOST_SPANS));
  const between = (from, to) => {
    const pieces = [];
    for (const mark of marks.filter(({ start, end }) => start < to && end > from)) {
      const [start, end] = [Math.max(mark.start, from), Math.min(mark.end, to)];
      pieces.push(text.slice(from, start), wrap(text.slice(start, end), mark));
      from = end;
    }
    return [...pieces, text.slice(from, to)];
  };
  const parts = [];
  let done = 0;
  for (const { 0: tag, index } of [...text.matchAll(TAGS_AND_LINKS)].slice(0, MOST_SPANS)) {
    const dir = /\p{sc=Arabic}/u.test(tag) ? "rtl" : "ltr";
    parts.push(between(done, index), el("bdi", { dir }, between(index, index + tag.length)));
    done = index + tag.length;
  }
  const dir = directionOf(text);
  return el("p.text", { dir, lang: dir === "rtl" ? "ar" : null }, parts, between(done, text.length));
}

/** The spans in UTF-16 units. Those within one joined emoji become one, with their shares added. */
function wholeGraphemes(text, spans) {
  if (spans.length === 0) return [];
  const offsets = [0];
  for (const letter of text) offsets.push(offsets.at(-1) + letter.length);
  const segments = graphemes.segment(text);
  const marks = [];
  for (const span of spans) {
    const start = segments.containing(offsets[span.start]).index;
    const { index, segment } = segments.containing(offsets[span.end] - 1);
    const [last, end] = [marks.at(-1), index + segment.length];
    if (last && start < last.end) Object.assign(last, { end, share: last.share + span.share });
    else marks.push({ ...span, start, end });
  }
  return marks;
}

function count(text, pattern) {
  return text.match(pattern)?.length ?? 0;
}
