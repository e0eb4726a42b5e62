// A text with the reasons for its topic.

import { el, postText } from "./dom.js";
import { percent, words } from "./language.js";
import { topicColour, topicLabel } from "./topic.js";

const MOST_RELATED_WORDS = 8;

export function statusBadge(status) {
  return el(`span.badge.${status}`, {}, words.statuses[status]);
}

export function whyView(why) {
  if (why.predicted === null)
    return el("div.why", {}, postText(why.text), el("p.quiet", {}, words.nothingKnown));
  const related = why.related.filter(({ share }) => share > 0).slice(0, MOST_RELATED_WORDS);
  const largest = [...why.words, ...related].reduce(
    (most, { share }) => Math.max(most, Math.abs(share)),
    1e-9,
  );
  const shade = (text, { share }, note = "") =>
    el(
      share < 0 ? "span.share.against" : "span.share",
      {
        "--strength": Math.abs(share) / largest,
        title: `${share > 0 ? "+" : ""}${share.toFixed(3)} ${note}`,
      },
      text,
    );
  const relatedWords = related.map((item) =>
    el("bdi", {}, shade(item.word, item, words.broughtInBy(item.source))),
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
      fact(words.runnerUp, likelihood(why.runner_up, why.runner_up_confidence)),
      related.length > 0 && fact(words.related, relatedWords),
      fact(words.shading, legend),
    ),
  );
}

function fact(term, ...details) {
  return [el("dt", {}, term), el("dd.row", {}, details)];
}

function likelihood(key, share) {
  const bar = el("span.meter", { "--colour": topicColour(key), "--share": share });
  return [bar, el("span.figure", {}, percent(share)), topicLabel(key)];
}
