// The posts by topic, with search and their course over time.

import { chartCard, periodName } from "./chart.js";
import { afterPause, button, el, fill, latestOnly } from "./dom.js";
import { changeFilters, currentFilters, isFiltered, NO_FILTERS } from "./filters.js";
import { date, number, words } from "./language.js";
import { postList } from "./post-list.js";
import { get } from "./requests.js";
import { sourceBar } from "./source.js";
import { act, state } from "./state.js";
import { topicList } from "./topic-list.js";
import { askToAddFromSearch, discover } from "./topic-dialogs.js";
import { topicName } from "./topic.js";

const PAGE_SIZE = 40;

export function timelineView() {
  const update = latestOnly(load, draw);
  const [topics, chart, posts] = [topicList(filter), chartCard(filter), postList(update)];
  const [modes, statuses] = [words.searchBy, words.status].map((label) =>
    el("div.segments", { role: "group", "aria-label": label }),
  );
  const summary = el("div.row.summary");
  const drift = el("p.caution", { hidden: true }, words.farFromTraining);
  const discovery = button(".primary", { onclick: () => discover(), hidden: true }, words.discover);
  const pager = el("div.row.pager");
  const search = el("input.grow", {
    type: "search",
    maxLength: 200,
    value: currentFilters().query,
    "aria-label": words.search,
    oninput: afterPause(applySearch),
    onkeydown(event) {
      if (event.key !== "Enter") return;
      // Or the same press would open the post that takes the focus.
      event.preventDefault();
      act(() => applySearch().then(posts.focusFirst));
    },
  });

  async function applySearch() {
    if (search.value !== currentFilters().query) await filter({ query: search.value });
  }

  async function load() {
    const filters = currentFilters();
    const [found, opened, shares] = await Promise.all([
      get("posts", { ...filters, limit: PAGE_SIZE }),
      posts.load(filters.query),
      filters.chart === "shares" && get("shares", filters),
    ]);
    if (found.posts.length > 0 || filters.offset === 0) return { filters, found, opened, shares };
    changeFilters({ offset: Math.max(0, Math.ceil(found.total / PAGE_SIZE) - 1) * PAGE_SIZE });
    return load();
  }

  async function filter(changed) {
    changeFilters(changed);
    if ("query" in changed) search.value = changed.query;
    posts.close();
    column.ariaBusy = "true";
    await update().finally(() => (column.ariaBusy = null));
    if ("offset" in changed) {
      summary.scrollIntoView();
      posts.focusFirst();
    } else if (search.getBoundingClientRect().top < 0 && "topic" in changed) scrollTo(0, 0);
  }

  function draw({ filters, found, opened, shares }) {
    const option = (name, value, text) => {
      const choice = { "aria-pressed": filters[name] === value, "data-id": `${name} ${value}` };
      return button("", { onclick: () => filter({ [name]: value }), ...choice }, text);
    };
    search.placeholder = filters.meaning ? words.searchMeaningHint : words.searchHint;
    fill(modes, option("meaning", false, words.byWords), option("meaning", true, words.byMeaning));
    const named = Object.entries(words.statuses).map(([status, text]) => option("status", status, text));
    fill(statuses, option("status", null, words.all), named);
    // Once the topics are the user's own, this is left to the Topics view.
    discovery.hidden = state.basis !== "model";
    drift.hidden = !state.is_far_from_training;
    topics.draw(found, filters);
    chart.draw(found, shares, filters);
    fill(summary, el("h2", { role: "status" }, words.postCount(number(found.total))), chips(filters, found));
    posts.draw(found.posts, opened);
    fill(pager, found.total > PAGE_SIZE && pageButtons(found, filters.offset));
  }

  function chips(filters, { volume, total }) {
    const { query, topic, since, until, period } = filters;
    const chip = (text, cleared) =>
      button(
        ".chip",
        { onclick: () => filter(cleared), title: words.removeFilter },
        el("bdi", {}, text),
        "✕",
      );
    const link = (text, onclick) => button(".link", { onclick, "data-id": text }, text);
    const range = [since, until].map((time) => (time ? date(time, "day") : "…")).join(" – ");
    return [
      query.trim() !== "" && chip(query, { query: "" }),
      topic !== null && chip(topicName(topic), { topic: null }),
      (since || until) && chip(range, { since: null, until: null }),
      period !== null && volume && chip(periodName(volume, period), { period: null }),
      isFiltered(filters) && link(words.clearAll, () => filter(NO_FILTERS)),
      query.trim() !== "" && total > 0 && link(words.makeTopic, () => askToAddFromSearch(filters)),
      el("span.grow"),
      statuses,
    ];
  }

  function pageButtons({ total, posts }, offset) {
    const turnTo = (to, text) =>
      button("", { onclick: () => filter({ offset: to }), disabled: to < 0 || to >= total }, text);
    const range = words.range(...[offset + 1, offset + posts.length, total].map(number));
    return [
      turnTo(offset - PAGE_SIZE, words.previous),
      el("span.quiet", {}, range),
      turnTo(offset + PAGE_SIZE, words.next),
    ];
  }

  const column = el(
    "div.stack",
    {},
    el("div.row.search", {}, search, modes),
    chart.element,
    summary,
    posts.element,
    pager,
  );
  return {
    element: el(
      "div.stack",
      {},
      sourceBar(state.file, discovery),
      drift,
      el("div.timeline", {}, topics.element, column),
    ),
    update,
    actionFor: (shortcut) => (shortcut === "/" ? () => search.focus() : posts.actionFor(shortcut)),
  };
}
