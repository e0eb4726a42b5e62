// Posts over time, as bars stacked by topic. Choosing a bar chooses its period.

import { button, el } from "./dom.js";
import { date, isArabic, number, words } from "./language.js";
import { topicColour, topicName } from "./topic.js";

export function volumeChart({ step, starts, counts }, topics, chosen, choose) {
  const totals = counts.map((byTopic) => byTopic.reduce((sum, count) => sum + count, 0));
  const peak = Math.max(...totals);
  const colours = topics.map(topicColour);

  function bar(byTopic, period) {
    const label = `${date(starts[period], step)} · ${words.postCount(number(totals[period]))}`;
    const parts = byTopic.map((count, place) => ({ count, place })).filter(({ count }) => count > 0);
    return button(
      "",
      {
        title: [
          label,
          ...parts.map(({ count, place }) => `${topicName(topics[place])}: ${number(count)}`),
        ].join("\n"),
        tabIndex: period === (chosen ?? 0) ? 0 : -1,
        onclick: () => choose(period === chosen ? null : period),
        "aria-label": label,
        "aria-pressed": period === chosen,
        "data-id": `period ${period}`,
      },
      parts.map(({ count, place }) => el("i", { "--colour": colours[place], "--share": count / peak })),
    );
  }

  const ticks = new Set([0, (starts.length - 1) >> 1, starts.length - 1]);
  const clear = { onclick: () => choose(null), title: words.wholePeriod };
  return [
    el(
      "div.row.spread",
      {},
      el("h2", {}, words.volume[step]),
      chosen !== null && button(".link", clear, `${date(starts[chosen], step)} ✕`),
      el("span.quiet", {}, words.peak(number(peak))),
    ),
    el("div.bars", { onkeydown: moveFocus }, counts.map(bar)),
    el(
      "div.row.spread.quiet",
      {},
      [...ticks].map((period) => el("span", {}, date(starts[period], step))),
    ),
  ];
}

function moveFocus({ key, target }) {
  if (key !== "ArrowLeft" && key !== "ArrowRight") return;
  const isForward = (key === "ArrowLeft") === isArabic;
  (isForward ? target.nextElementSibling : target.previousElementSibling)?.focus();
}
