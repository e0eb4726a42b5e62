// Each topic's estimated share over time, with its interval. Estimates are [share, low, high].

import { roundUp, withAxes } from "./axes.js";
import { el, fill, svg } from "./dom.js";
import { isArabic, language, percent, say, words } from "./language.js";
import { isTopic, topicColour, topicLabel } from "./topic.js";

const MOST_TOPICS = 12;

/** The topics that rose come first and are all shown, and then the largest. */
export function shareLines({ topics, overall, stretches, axis, rose, fell }, { topic: chosen }) {
  const rank = (key) => isTopic(key) + rose.includes(key);
  const present = topics
    .map((key, place) => ({ key, place }))
    .filter(({ key, place }) => isTopic(key) || overall[place][2] > 0)
    .sort((a, b) => rank(b.key) - rank(a.key) || overall[b.place][0] - overall[a.place][0]);
  const alone = present.find(({ key }) => key === chosen);
  const shown = alone
    ? [alone]
    : present.filter(({ key }, order) => order < MOST_TOPICS || rose.includes(key));

  function panel({ key, place }) {
    const reading = el("p.reading");
    const read = (stretch) => {
      const [share, low, high] = (stretch?.shares ?? overall)[place];
      fill(
        reading,
        el("b.figure", {}, percent(share)),
        el("span.quiet", {}, say("between", { low: percent(low), high: percent(high) })),
        lines && el("span.quiet.when", {}, stretch?.name[language] ?? words.whole_time),
      );
    };
    const lines = stretches.length > 1 && course(stretches, place, axis, read, Boolean(alone));
    read(null);
    const title = el(
      "h3",
      {},
      topicLabel(key),
      rose.includes(key) && el("span.badge.rose", {}, words.rose),
      fell.includes(key) && el("span.badge.fell", {}, words.fell),
    );
    return el("li", { "--colour": topicColour(key) }, title, reading, lines);
  }

  const hasMore = !alone && shown.length < present.length;
  return [el("ul.share-panels", {}, shown.map(panel)), hasMore && el("p.quiet", {}, words.more_topics)];
}

/** Each stretch is a period, or several thin ones together, and has one level as in the report. */
function course(stretches, place, axis, read, isWide) {
  const width = axis.edges.length - 1;
  const top = roundUp(Math.max(0.02, ...stretches.map(({ shares }) => shares[place][2])));
  const points = (run, part) =>
    run.flatMap(({ first, last, shares }) =>
      [first, last + 1].map((x) => `${x},${1 - shares[place][part] / top}`),
    );
  const shapes = runs(stretches).map((run) => [
    svg("polygon", { points: [...points(run, 2), ...points(run, 1).reverse()].join(" ") }),
    svg("polyline", { points: points(run, 0).join(" ") }),
  ]);
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none", "aria-hidden": true },
    shapes,
  );
  picture.onpointerdown = picture.onpointermove = ({ clientX }) => {
    const box = picture.getBoundingClientRect();
    const x = (width * (isArabic ? box.right - clientX : clientX - box.left)) / box.width;
    read(stretches.findLast(({ first }) => first <= x) ?? stretches[0]);
  };
  // A finger leaves as soon as it is lifted, before anything can be read.
  picture.onpointerleave = ({ pointerType }) => pointerType === "mouse" && read(null);
  return withAxes(picture, top, percent, axis, isWide);
}

/** No line crosses a gap between stretches. */
function runs(stretches) {
  const found = [];
  for (const stretch of stretches) {
    if (found.at(-1)?.at(-1).last !== stretch.first - 1) found.push([]);
    found.at(-1).push(stretch);
  }
  return found;
}
