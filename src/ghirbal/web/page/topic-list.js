// The timeline's topics with their counts, each a filter.

import { button, el, fill } from "./dom.js";
import { number, words } from "./language.js";
import { isTopic, topicColour, topicLabel } from "./topic.js";

export function topicList(filter) {
  const element = el("nav.topic-list", { "aria-label": words.view_topics });

  function draw({ topics, counts, any_topic }, { topic: chosen }) {
    const row = (key, label, count, meter) => {
      const choice = { "aria-pressed": key === chosen, "data-id": `topic ${key}` };
      const figure = el("span.figure", {}, number(count));
      return button("", { onclick: () => filter({ topic: key }), ...choice }, label, figure, meter);
    };
    const rows = topics
      .map((key, place) => ({ key, count: counts[place] }))
      .filter(({ key, count }) => isTopic(key) || count > 0 || key === chosen)
      .sort((a, b) => isTopic(b.key) - isTopic(a.key) || b.count - a.count);
    // In a raw stream, posts of no topic would dwarf every topic.
    const largest = Math.max(1, ...rows.filter(({ key }) => isTopic(key)).map(({ count }) => count));
    fill(
      element,
      row(null, el("b", {}, words.all_topics), any_topic),
      rows.map(({ key, count }) => {
        const meter = el("span.meter", { "--colour": topicColour(key), "--share": count / largest });
        return row(key, topicLabel(key), count, isTopic(key) && meter);
      }),
    );
    keepInSight(element.querySelector("[aria-pressed=true]"));
  }

  // The order follows the counts, so a search can move the chosen topic. Only the list scrolls, not the page.
  function keepInSight(chosen) {
    if (!chosen) return;
    const [inner, outer] = [chosen, element].map((box) => box.getBoundingClientRect());
    const beyond = (start, end) =>
      Math.min(0, inner[start] - outer[start]) + Math.max(0, inner[end] - outer[end]);
    element.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
  }

  return { element, draw };
}
