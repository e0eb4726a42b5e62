// A text with the reasons for its topic.

import { el, postText } from "./dom.js";
import { percent, words } from "./language.js";
import { topicColour, topicLabel } from "./topic.js";

const MOST_RELATED_WORDS = 6;

export function statusBadge(status) {
  return el(`span.badge.${status}`, {}, words.statuses[status]);
}

export function whyView(why) {
  if (why.predicted === null)
    return el("div.why", {}, postText(why.text), el("p.quiet", {}, words.nothingKnown));
  const related = strongestRelated(why.related);
  const largest = why.words.reduce((most, { share }) => Math.max(most, Math.abs(share)), 1e-9);
  const shade = (text, { share }) =>
    el(
      share < 0 ? "span.share.against" : "span.share",
      {
        "--strength": Math.abs(share) / largest,
        title: `${share > 0 ? "+" : ""}${share.toFixed(3)}`,
      },
      text,
    );
  const relatedWords = related.map(({ word, source }) =>
    el("bdi.related", { title: words.broughtInBy(source) }, word),
  );
  const legend = [
    shade(words.speaksFor, { share: largest / 2 }),
    shade(words.speaksAgainst, { share: -largest / 2 }),
  ];
  legend.forEach((sample) => sample.removeAttribute("title"));
  return el(
    "div.why",
    { "--colour": topicColour(why.predicted) },
    postText(why.text, why.words, shade),
    el(
      "dl",
      {},
      fact(words.modelSays, likelihood(why.predicted, why.confidence), statusBadge(why.certainty)),
      fact(words.runnerUp, runnerUp(why)),
      related.length > 0 && fact(words.related, relatedWords),
      fact(words.shading, legend),
    ),
  );
}

// They come strongest first, and several typed words can bring in the same one.
function strongestRelated(related) {
  const seen = new Set();
  return related
    .filter(({ word, share }) => share > 0 && !seen.has(word) && seen.add(word))
    .slice(0, MOST_RELATED_WORDS);
}

// Scores choose the topic and give a small one its due, so the second can be the more probable.
function runnerUp({ runner_up, runner_up_confidence, confidence }) {
  if (runner_up_confidence <= confidence) return likelihood(runner_up, runner_up_confidence);
  return [topicLabel(runner_up), el("span.quiet", {}, words.closeCall)];
}

function fact(term, ...details) {
  return [el("dt", {}, term), el("dd.row", {}, details)];
}

function likelihood(key, share) {
  const bar = el("span.meter", { "--colour": topicColour(key), "--share": share });
  return [bar, el("span.figure", {}, percent(share)), topicLabel(key)];
}
