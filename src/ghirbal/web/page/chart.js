// The chart's card: what it shows, by which period and over which dates.

import { lastDay } from "./axes.js";
import { countBars } from "./count-bars.js";
import { button, el, fill } from "./dom.js";
import { language, say, words } from "./language.js";
import { shareLines } from "./share-lines.js";
import { state } from "./state.js";

const STEPS = ["hour", "day", "week", "month", "year"];
const KINDS = ["counts", "shares"];
const [DAY_START, DAY_END] = ["T00:00:00", "T23:59:59.999"];

export function chartCard(filter) {
  const kinds = el("div.segments", { role: "group", "aria-label": words.chart_shows });
  const steps = el("select", {
    "aria-label": words.period,
    onchange: () => filter({ step: steps.value || null }),
  });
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

  function draw({ volume, topics }, shares, filters) {
    const kind = (name) => {
      const choice = { "aria-pressed": filters.chart === name, "data-id": name };
      return button("", { onclick: () => filter({ chart: name }), ...choice }, words[`chart_${name}`]);
    };
    fill(kinds, KINDS.map(kind));
    steps.hidden = days.hidden = !volume;
    if (volume) showRange(volume, filters, (shares?.axis ?? volume).step);
    if (filters.chart === "shares") fill(plot, shares && shareLines(shares, filters));
    else fill(plot, volume && countBars(volume, topics, filters.period, (period) => filter({ period })));
    fill(notes, shares && sharesNotes(shares, filters), volume ? dateNotes(volume, filters) : words.no_dates);
  }

  function showRange(volume, filters, step) {
    const chosen = volume.steps.includes(filters.step) ? filters.step : "";
    const automatic = chosen ? words.automatic : `${words[`per_${step}`]} (${words.automatic})`;
    const option = (value, text, disabled) =>
      el("option", { value, selected: value === chosen, disabled }, text);
    const named = (one) =>
      volume.steps.includes(one)
        ? option(one, words[`per_${one}`])
        : option(one, say("too_fine", { step: words[`per_${one}`] }), true);
    fill(steps, option("", automatic), STEPS.map(named));
    if (!since.matches(":focus")) since.value = (filters.since ?? volume.first).slice(0, 10);
    if (!until.matches(":focus")) until.value = (filters.until ?? volume.last).slice(0, 10);
  }

  function dateNotes({ edges, step, undated, outside }, { period, chart }) {
    const { zones } = state.file.dates;
    const link = (text, changed) =>
      button(".link", { onclick: () => filter({ ...changed, step: null }) }, text);
    const zoom = period !== null && {
      since: edges[period].slice(0, 10) + DAY_START,
      until: lastDay(edges[period + 1]).slice(0, 10) + DAY_END,
    };
    return [
      el(
        "span",
        {},
        zones.length === 0 ? words.no_zone : say(zones.length > 1 ? "own_zones" : "zone", { zones }),
      ),
      undated > 0 && el("span", {}, say("undated", { count: undated })),
      outside > 0 &&
        chart === "counts" &&
        el("span", {}, say("outside", { count: outside }), link(words.all_dates, { strays: true })),
      zoom && step !== "hour" && link(words.zoom_in, zoom),
    ];
  }

  return {
    element: el("section.card.stack.chart", {}, el("div.row.range", {}, kinds, steps, days), plot, notes),
    draw,
  };
}

function sharesNotes({ posts, sample, notes }, { topic, status }) {
  const whose = say(topic === null && status === null ? "shares_of" : "shares_of_any_answer", {
    count: posts,
  });
  const corrected = sample > 0 ? [say("corrected_by_sample", { count: sample })] : [];
  return el("span", {}, [whose, ...corrected, ...notes.map((note) => note[language])].join(" "));
}
