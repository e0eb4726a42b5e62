// The posts by topic, with search and volume over time.

import { volumeChart } from "./chart.js";
import { afterPause, button, el, fill, latestOnly } from "./dom.js";
import { number, words } from "./language.js";
import { postCard } from "./post.js";
import { get, post as request } from "./requests.js";
import { change, state } from "./state.js";
import { topicColour, topicLabel, topicPicker } from "./topic.js";
import { whyView } from "./why.js";

const PAGE_SIZE = 40;

export function timelineView() {
  const filters = { query: "", topic: null, status: null, period: null, offset: 0, limit: PAGE_SIZE };
  let openRow = null;
  let picker = null;

  const topics = el("nav.topic-list", { "aria-label": words.views.topics });
  const statuses = el("div.segments", { role: "group", "aria-label": words.status });
  const chart = el("section.card.chart");
  const list = el("ol.card.posts");
  const pager = el("div.row.pager");
  const search = el("input.grow", {
    type: "search",
    maxLength: 200,
    placeholder: words.search,
    "aria-label": words.search,
    oninput: afterPause(() => filter({ query: search.value })),
    onkeydown(event) {
      if (event.key !== "Enter") return;
      // Or the same press would open the post that takes the focus.
      event.preventDefault();
      move(1);
    },
  });
  const update = latestOnly(load, draw);

  async function load() {
    if (filters.topic && !state.topics.some(({ key }) => key === filters.topic)) filters.topic = null;
    const found = await get("posts", filters);
    if (found.posts.length === 0 && filters.offset > 0) {
      filters.offset -= PAGE_SIZE;
      return load();
    }
    const opened = found.posts.find(({ row }) => row === openRow);
    return { ...found, opened, why: opened && (await request("why", { text: opened.text })) };
  }

  function filter(changed) {
    Object.assign(filters, { offset: 0 }, changed);
    return update();
  }

  function draw(found) {
    picker = found.opened && topicPicker(found.opened.topic, (topic) => label(found.opened, topic));
    fill(topics, topicButtons(found));
    fill(statuses, [null, ...Object.keys(words.statuses)].map(statusButton));
    const choosePeriod = (period) => filter({ period });
    fill(chart, found.volume && volumeChart(found.volume, found.topics, filters.period, choosePeriod));
    const cards = found.posts.map((post) =>
      postCard(post, () => toggle(post), post === found.opened && reasons(post, found.why)),
    );
    fill(list, cards.length > 0 ? cards : el("li.empty", {}, words.noPosts));
    fill(pager, found.total > 0 && pageButtons(found));
  }

  function filterButton(name, value, properties, ...content) {
    const choice = { "aria-pressed": filters[name] === value, "data-id": `${name} ${value}` };
    return button("", { onclick: () => filter({ [name]: value }), ...choice, ...properties }, content);
  }

  function statusButton(status) {
    return filterButton("status", status, {}, status ? words.statuses[status] : words.all);
  }

  function topicButtons({ topics: keys, counts }) {
    const figure = (count) => el("span.figure", {}, number(count));
    const largest = Math.max(1, ...counts);
    const rows = keys
      .map((key, place) => ({ key, count: counts[place] }))
      .filter(({ key, count }) => key || count);
    rows.sort((a, b) => !a.key - !b.key || b.count - a.count);
    const total = counts.reduce((sum, count) => sum + count);
    return [
      filterButton("topic", null, {}, el("b", {}, words.allTopics), figure(total)),
      rows.map(({ key, count }) => {
        const bar = el("span.meter", { "--colour": topicColour(key), "--share": count / largest });
        return filterButton("topic", key, {}, topicLabel(key), figure(count), bar);
      }),
    ];
  }

  function pageButtons({ total, posts }) {
    const turnTo = (offset, text) => {
      const onclick = () => filter({ offset }).then(() => scrollTo(0, 0));
      return (
        total > PAGE_SIZE &&
        button("", { onclick, disabled: offset < 0 || offset >= total, "data-id": text }, text)
      );
    };
    const range = words.range(...[filters.offset + 1, filters.offset + posts.length, total].map(number));
    return [
      turnTo(filters.offset - PAGE_SIZE, words.previous),
      el("span.quiet", { role: "status" }, range),
      turnTo(filters.offset + PAGE_SIZE, words.next),
    ];
  }

  function reasons(post, why) {
    const remove =
      post.status === "reviewed" &&
      button(".link", { onclick: () => label(post, null) }, words.removeCorrection);
    const heading = el("div.row.spread", {}, el("h3", {}, words.chooseTopic), remove);
    return [whyView(why), post.text.trim() !== "" && el("div.stack.correct", {}, heading, picker.element)];
  }

  function toggle({ row }) {
    openRow = openRow === row ? null : row;
    return update();
  }

  function label({ text }, topic) {
    return change("label", { text, topic });
  }

  function move(step) {
    const toggles = [...list.querySelectorAll(".toggle")];
    const here = toggles.findIndex((toggle) => toggle.closest("li").contains(document.activeElement));
    toggles[here + step]?.focus();
  }

  const shortcuts = { "/": () => search.focus(), J: () => move(1), K: () => move(-1) };
  const column = el("div.stack", {}, el("div.row", {}, search, statuses), chart, list, pager);
  return {
    element: el("div.timeline", {}, topics, column),
    update,
    actionFor: (shortcut) => shortcuts[shortcut] ?? picker?.actionFor(shortcut),
  };
}
