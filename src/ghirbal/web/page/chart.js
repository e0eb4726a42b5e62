// The chart's card: what it shows, by which period and over which dates.

import { countBars } from "./count-bars.js";
import { button, el, fill, select } from "./dom.js";
import { date, list, number, words } from "./language.js";
import { shareLines } from "./share-lines.js";
import { state } from "./state.js";

const [DAY_START, DAY_END] = ["T00:00:00", "T23:59:59.999"];

export function periodName({ edges, step }, period) {
  return step === "week" ? words.weekOf(date(edges[period], step)) : date(edges[period], step);
}

export function chartCard(filter) {
  const kinds = el("div.segments", { role: "group", "aria-label": words.chartShows });
  const steps = select(
    { "aria-label": words.period, onchange: () => filter({ step: steps.value }) },
    Object.entries(words.per),
  );
  const [since, until] = [dayInput("since", DAY_START), dayInput("until", DAY_END)];
  const days = el("span.days", {}, since, "–", until);
  const plot = el("div.plot");
  const notes = el("p.row.quiet.chart-notes");

  function dayInput(name, time) {
    const onchange = () =>
      input.validity.valid && filter({ [name]: input.value ? input.value + time : null });
    const input = el("input", {
      type: "date",
      min: "1900-01-01",
      max: "2200-01-01",
      "aria-label": words[name],
      onchange,
    });
    return input;
  }

  function draw(found, shares, filters) {
    const { volume } = found;
    const kind = ([name, text]) =>
      button(
        "",
        { onclick: () => filter({ chart: name }), "aria-pressed": filters.chart === name, "data-id": name },
        text,
      );
    fill(kinds, Object.entries(words.charts).map(kind));
    steps.hidden = days.hidden = !volume;
    if (volume) {
      steps.value = volume.step;
      const shown = [filters.since ?? volume.edges[0], filters.until ?? lastDay(volume.edges.at(-1))];
      [since, until].forEach(
        (input, place) => input.matches(":focus") || (input.value = shown[place].slice(0, 10)),
      );
    }
    const name = (period) => periodName(volume, period);
    const choose = (period) => filter({ period });
    if (shares) fill(plot, shareLines(shares, volume, filters.topic, name));
    else fill(plot, volume && countBars(volume, found.topics, filters.period, name, choose));
    const sharesNote =
      shares?.caveats && [words.sharesNote, ...shares.caveats.map((kind) => words.caveats[kind])].join(" ");
    fill(
      notes,
      sharesNote && el("span", {}, sharesNote),
      volume ? dateNotes(volume, filters) : words.noDates,
    );
  }

  function dateNotes({ edges, step, undated, outside }, { period }) {
    const { zones, first, last } = state.file.dates;
    const link = (text, from, to) => {
      const days = { since: from.slice(0, 10) + DAY_START, until: to.slice(0, 10) + DAY_END, step: null };
      return button(".link", { onclick: () => filter(days) }, text);
    };
    return [
      el(
        "span",
        {},
        zones.length === 0 ? words.noZone : (zones.length > 1 ? words.ownZones : words.zone)(list(zones)),
      ),
      undated > 0 && el("span", {}, words.undated(number(undated))),
      outside > 0 && el("span", {}, words.outside(number(outside)), link(words.allDates, first, last)),
      period !== null && step !== "hour" && link(words.zoomIn, edges[period], lastDay(edges[period + 1])),
    ];
  }

  return {
    element: el("section.card.stack.chart", {}, el("div.row.range", {}, kinds, steps, days), plot, notes),
    draw,
  };
}

/** The day of the last moment before a period's end. */
function lastDay(end) {
  return new Date(new Date(`${end}Z`) - 1).toISOString();
}
