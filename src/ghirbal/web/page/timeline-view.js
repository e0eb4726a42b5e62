// The posts by topic, with search and their course over time.

import { periodName } from "./axes.js";
import { chartCard } from "./chart.js";
import { afterPause, button, el, fill, latestOnly } from "./dom.js";
import { changeFilters, currentFilters, isFiltered, NO_FILTERS } from "./filters.js";
import { date, language, say, words } from "./language.js";
import { postList } from "./post-list.js";
import { get } from "./requests.js";
import { sourceBar } from "./source.js";
import { act, state } from "./state.js";
import { postText } from "./text.js";
import { topicList } from "./topic-list.js";
import { askToAddFromSelection, askToDiscover } from "./topic-dialogs.js";
import { topicName } from "./topic.js";

const PAGE_SIZE = 40;
const STATUSES = ["sure", "unsure", "unknown", "reviewed"];

export function timelineView() {
  let applied = "";
  const update = latestOnly(load, draw);
  const [topics, chart, posts] = [topicList(filter), chartCard(filter), postList(update)];
  const [modes, statuses] = [words.search_by, words.status].map((label) =>
    el("div.segments", { role: "group", "aria-label": label }),
  );
  const summary = el("div.row.summary");
  const drift = el("p.caution", { hidden: true }, words.far_from_training);
  const discovery = button(".primary", { onclick: askToDiscover, hidden: true }, words.discover);
  const problem = el("p.error", { role: "alert" });
  const heading = el("div.card.chosen-story");
  const pager = el("div.row.pager");
  const search = el("input.grow", {
    type: "search",
    maxLength: 200,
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
    if (search.value !== applied) await filter({ query: (applied = search.value) });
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
    // The query can also be changed from outside the box.
    if (filters.query !== applied) search.value = applied = filters.query;
    search.placeholder = filters.meaning ? words.search_meaning_hint : words.search_hint;
    fill(modes, option("meaning", false, words.by_words), option("meaning", true, words.by_meaning));
    const named = STATUSES.map((status) => option("status", status, words[`status_${status}`]));
    fill(statuses, option("status", null, words.all), named);
    // Once the topics are the user's own, this is left to the Topics view.
    discovery.hidden = state.basis !== "model";
    drift.hidden = !state.is_far_from_training;
    fill(problem, found.problem?.[language]);
    fill(heading, found.story && postText(found.story));
    topics.draw(found, filters);
    chart.draw(found, shares, filters);
    fill(
      summary,
      el("h2", { role: "status" }, say("post_count", { count: found.total })),
      chips(filters, found),
    );
    posts.draw(found.posts, opened);
    fill(pager, found.total > PAGE_SIZE && pageButtons(found, filters.offset));
  }

  function chips(filters, { volume, total, story }) {
    const { query, topic, since, until, period } = filters;
    const chip = (text, cleared) =>
      button(
        ".chip",
        { onclick: () => filter(cleared), title: words.remove_filter },
        el("bdi", {}, text),
        "✕",
      );
    const link = (text, onclick) => button(".link", { onclick, "data-id": text }, text);
    const range = [since, until].map((time) => (time ? date(time, "day") : "…")).join(" – ");
    return [
      query.trim() !== "" && chip(query, { query: "" }),
      story && chip(story, { story: null }),
      topic !== null && chip(topicName(topic), { topic: null }),
      (since || until) && chip(range, { since: null, until: null }),
      period !== null && volume && chip(periodName(volume, period), { period: null }),
      (isFiltered(filters) || filters.step || filters.strays) &&
        link(words.clear_all, () => filter(NO_FILTERS)),
      (query.trim() !== "" || story) &&
        total > 0 &&
        link(words.make_topic, () => askToAddFromSelection(query, total)),
      el("span.grow"),
      statuses,
    ];
  }

  function pageButtons({ total, posts }, offset) {
    const turnTo = (to, text) =>
      button("", { onclick: () => filter({ offset: to }), disabled: to < 0 || to >= total }, text);
    const range = say("range", { first: offset + 1, last: offset + posts.length, total });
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
    problem,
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
      heading,
      el("div.timeline", {}, topics.element, column),
    ),
    update,
    actionFor: (shortcut) => (shortcut === "/" ? () => search.focus() : posts.actionFor(shortcut)),
  };
}
