// Posts over time, as bars stacked by topic. Choosing a bar chooses its period.

import { periodName, roundUp, withAxes } from "./axes.js";
import { button, el } from "./dom.js";
import { isArabic, isolated, number, say } from "./language.js";
import { topicColour, topicName } from "./topic.js";

export function countBars(volume, topics, chosen, choose) {
  const { counts, totals } = volume;
  const top = 2 * Math.ceil(roundUp(Math.max(2, ...totals)) / 2);
  const colours = topics.map(topicColour);
  const names = topics.map((key) => isolated(topicName(key)));

  function bar(byTopic, period) {
    const label = `${periodName(volume, period)} · ${say("post_count", { count: totals[period] })}`;
    const parts = byTopic.map((count, place) => ({ count, place })).filter(({ count }) => count > 0);
    // A bar is as high as its posts, though each of them may count for several topics.
    const scale = totals[period] / top / parts.reduce((sum, { count }) => sum + count, 0);
    return button(
      "",
      {
        title: [label, ...parts.map(({ count, place }) => `${names[place]}: ${number(count)}`)].join("\n"),
        tabIndex: period === (chosen ?? 0) ? 0 : -1,
        onclick: () => choose(period === chosen ? null : period),
        "aria-label": label,
        "aria-pressed": period === chosen,
        "data-id": `period ${period}`,
      },
      parts.map(({ count, place }) => el("i", { "--colour": colours[place], "--share": count * scale })),
    );
  }

  const bars = el("div.bars", { onkeydown: moveFocus, "--periods": counts.length }, counts.map(bar));
  return withAxes(bars, top, number, volume, true);
}

function moveFocus({ key, target }) {
  if (key !== "ArrowLeft" && key !== "ArrowRight") return;
  const isForward = (key === "ArrowLeft") === isArabic;
  (isForward ? target.nextElementSibling : target.previousElementSibling)?.focus();
}
