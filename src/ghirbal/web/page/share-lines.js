// Each topic's estimated share over time, with its interval. Estimates are [share, low, high].

import { roundUp, withAxes } from "./axes.js";
import { el, fill, svg } from "./dom.js";
import { isArabic, percent, words } from "./language.js";
import { isTopic, topicColour, topicLabel } from "./topic.js";

const MOST_TOPICS = 12;

export function shareLines({ topics, overall, periods }, volume, chosen, name) {
  const all = topics.map((key, place) => ({ key, place }));
  all.sort((a, b) => isTopic(b.key) - isTopic(a.key) || overall[b.place][0] - overall[a.place][0]);
  const present = all.filter(({ key, place }) => isTopic(key) || overall[place][2] > 0);
  const shown = topics.includes(chosen)
    ? all.filter(({ key }) => key === chosen)
    : present.slice(0, MOST_TOPICS);

  function panel({ key, place }) {
    const estimates = new Map(periods.map(([period, byTopic]) => [period, byTopic[place]]));
    const reading = el("p.reading");
    const read = (period) => {
      const [share, low, high] = estimates.get(period) ?? overall[place];
      const interval = el("span.quiet", {}, words.between(percent(low), percent(high)));
      fill(
        reading,
        el("b.figure", {}, percent(share)),
        interval,
        estimates.has(period) && el("span.quiet", {}, name(period)),
      );
    };
    read(null);
    const lines = volume && course(estimates, volume, read, shown.length === 1 ? 3 : 2);
    return el("li", { "--colour": topicColour(key) }, el("h3", {}, topicLabel(key)), reading, lines);
  }

  const hasMore = shown.length === MOST_TOPICS && present.length > MOST_TOPICS;
  return [el("ul.share-panels", {}, shown.map(panel)), hasMore && el("p.quiet", {}, words.moreTopics)];
}

function course(estimates, volume, read, ticks) {
  const width = volume.edges.length - 1;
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
  picture.onpointermove = ({ clientX }) => {
    const box = picture.getBoundingClientRect();
    read(Math.floor((width * (isArabic ? box.right - clientX : clientX - box.left)) / box.width));
  };
  picture.onpointerleave = () => read(null);
  return withAxes(picture, top, percent, volume, ticks);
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
