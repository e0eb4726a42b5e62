// What the charts share: a scale, and dates along the foot.

import { el } from "./dom.js";
import { date, days } from "./language.js";

const FEW_PERIODS = 20;

/** The smallest round number at or above `value` whose half is round too. */
export function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find((multiple) => unit * multiple >= value);
}

/** The day of the last moment before a period's end. */
export function lastDay(end) {
  return new Date(new Date(`${end}Z`) - 1).toISOString().slice(0, -1);
}

/** A week is its days, within the time that the chart covers. */
export function periodName({ edges, step, first, last }, period) {
  if (step !== "week") return date(edges[period], step);
  return days([edges[period], first].sort()[1], [lastDay(edges[period + 1]), last].sort()[0]);
}

/** `marks` between a scale from 0 to `top`, with dates under them. */
export function withAxes(marks, top, format, { edges, step, first }, withMiddle) {
  const last = edges.length - 2;
  // Among a few periods, a date at the centre is true only if one period is there.
  const hasMiddle = withMiddle && (last % 2 === 0 || last > FEW_PERIODS);
  const periods = new Set([0, hasMiddle ? Math.round(last / 2) : 0, last]);
  return el(
    "div.axes",
    {},
    el(
      "div.scale.quiet",
      { ariaHidden: true },
      [top, top / 2, 0].map((value) => el("span", {}, format(value))),
    ),
    marks,
    el(
      "div.dates.quiet",
      {},
      [...periods].map((period) => el("span", {}, date(period === 0 ? first : edges[period], step))),
    ),
  );
}
