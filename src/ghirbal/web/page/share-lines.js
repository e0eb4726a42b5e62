// Each topic's estimated share over time, with its interval. Estimates are [share, low, high].

import { periodName, roundUp, withAxes } from "./axes.js";
import { el, fill, svg } from "./dom.js";
import { isArabic, percent, say, words } from "./language.js";
import { isTopic, topicColour, topicLabel } from "./topic.js";

const MOST_TOPICS = 12;

/** The topics that rose come first and are all shown, and then the largest. */
export function shareLines({ topics, overall, periods, axis, rose }, { topic: chosen }) {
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
    const estimates = new Map(periods.map(([period, byTopic]) => [period, byTopic[place]]));
    const reading = el("p.reading");
    const read = (period) => {
      const [share, low, high] = estimates.get(period) ?? overall[place];
      fill(
        reading,
        el("b.figure", {}, percent(share)),
        el("span.quiet", {}, say("between", { low: percent(low), high: percent(high) })),
        lines &&
          el("span.quiet.when", {}, estimates.has(period) ? periodName(axis, period) : words.whole_time),
      );
    };
    const lines = periods.length > 1 && course(estimates, axis, read, alone ? 3 : 2);
    read(null);
    const title = el("h3", {}, topicLabel(key), rose.includes(key) && el("span.badge.rose", {}, words.rose));
    return el("li", { "--colour": topicColour(key) }, title, reading, lines);
  }

  const hasMore = !alone && shown.length < present.length;
  return [el("ul.share-panels", {}, shown.map(panel)), hasMore && el("p.quiet", {}, words.more_topics)];
}

function course(estimates, axis, read, ticks) {
  const width = axis.edges.length - 1;
  const top = roundUp(Math.max(0.02, ...[...estimates.values()].map(([, , high]) => high)));
  const points = (run, part) => run.map(([x, estimate]) => `${x},${1 - estimate[part] / top}`);
  const shapes = runs(estimates).map((run) => [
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
    const x = (width * (isArabic ? box.right - clientX : clientX - box.left)) / box.width - 0.5;
    read([...estimates.keys()].reduce((a, b) => (Math.abs(a - x) < Math.abs(b - x) ? a : b)));
  };
  // A finger leaves as soon as it is lifted, before anything can be read.
  picture.onpointerleave = ({ pointerType }) => pointerType === "mouse" && read(null);
  return withAxes(picture, top, percent, axis, ticks);
}

/** Stretches of periods that have posts, as [x, estimate]. No line crosses a period that has none. */
function runs(estimates) {
  const found = [];
  for (const [period, estimate] of estimates) {
    if (!estimates.has(period - 1)) found.push([[period + 0.1, estimate]]);
    found.at(-1).push([period + 0.5, estimate]);
    if (!estimates.has(period + 1)) found.at(-1).push([period + 0.9, estimate]);
  }
  return found;
}
