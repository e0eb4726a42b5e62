// A text with the reasons for its topic.

import { el } from "./dom.js";
import { probability, say, words } from "./language.js";
import { postText } from "./text.js";
import { NO_TOPIC, topicColour, topicLabel, topicName } from "./topic.js";

const MOST_RELATED_WORDS = 6;

export function statusBadge(status) {
  return el(`span.badge.${status}`, {}, words[`status_${status}`]);
}

export function whyView(why) {
  if (why.explained === null)
    return el("div.why", {}, postText(why.text), el("p.quiet", {}, words.nothing_known));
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
    el("bdi.related", { title: say("brought_in_by", { word: source }) }, word),
  );
  const legend = [
    shade(
      say("speaks_for", {
        topic: why.predicted === why.explained ? words.the_topic : topicName(why.explained),
      }),
      { share: largest / 2 },
    ),
    shade(words.speaks_against, { share: -largest / 2 }),
  ];
  legend.forEach((sample) => sample.removeAttribute("title"));
  return el(
    "div.why",
    { "--colour": topicColour(why.explained) },
    postText(why.text, why.words, shade),
    el(
      "dl",
      {},
      fact(words.model_says, answer(why)),
      runnerUp(why),
      el(
        "div.detail",
        {},
        related.length > 0 && fact(words.related, relatedWords),
        fact(words.shading, legend),
      ),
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

function answer({ no_topic, no_topic_probability, predicted, confidence, certainty }) {
  if (no_topic) return likelihood([NO_TOPIC], no_topic_probability);
  return [likelihood([predicted].flat(), confidence), statusBadge(certainty)];
}

function runnerUp({ no_topic, no_topic_probability, runner_up, runner_up_confidence }) {
  if (!no_topic && no_topic_probability > runner_up_confidence)
    return fact(words.runner_up, likelihood([NO_TOPIC], no_topic_probability));
  const term = no_topic ? words.nearest : words.runner_up;
  return runner_up !== null && fact(term, likelihood([runner_up], runner_up_confidence));
}

function fact(term, ...details) {
  return [el("dt", {}, term), el("dd.row", {}, details)];
}

function likelihood(keys, share) {
  const bar = el("span.meter", { "--colour": topicColour(keys[0]), "--share": share });
  return [bar, el("span.figure", {}, probability(share)), keys.map(topicLabel)];
}
