// The timeline's posts. One can be open, and the topic keys act on that one.

import { button, el, fill } from "./dom.js";
import { words } from "./language.js";
import { afterPicking, topicPicker } from "./picker.js";
import { postCard } from "./post.js";
import { get } from "./requests.js";
import { act, change, state } from "./state.js";
import { undo } from "./steps.js";
import { whyView } from "./why.js";

export function postList(update) {
  let openRow = null;
  let opened = null;
  let posts = [];
  const element = el("ol.card.posts");
  const picker = topicPicker((key) => act(() => pick(key)));

  function draw(found, openPost) {
    // The open post keeps its place even if a correction or a retraining takes it out of the filters.
    const place = Math.max(
      0,
      posts.findIndex(({ row }) => row === openPost?.row),
    );
    const isListed = !openPost || found.some(({ row }) => row === openPost.row);
    [posts, opened] = [isListed ? found : found.toSpliced(place, 0, openPost), openPost];
    if (opened) picker.show(opened.topics);
    const cards = posts.map((post) =>
      postCard(post, () => toggle(post.row), post.row === opened?.row && reasons()),
    );
    fill(element, cards.length > 0 ? cards : el("li.empty", {}, words.no_posts));
    element.querySelectorAll(".text").forEach(scrollToMatch);
  }

  function reasons() {
    const { text, status, why } = opened;
    const remove =
      status === "reviewed" &&
      button(".link", { onclick: () => change("label", { text }) }, words.remove_correction);
    const heading = el(
      "div.row.spread",
      {},
      el("h3", {}, state.several ? words.choose_topics : words.choose_topic),
      remove,
    );
    return [whyView(why), text.trim() !== "" && el("div.stack.correct", {}, heading, picker.element)];
  }

  function pick(key) {
    if (!opened?.text.trim()) return;
    const { top, bottom } = cardOf(opened.row).getBoundingClientRect();
    const headerEnd = Math.max(0, document.querySelector("header").getBoundingClientRect().bottom);
    // A post that is out of sight is shown first, and not relabelled unseen.
    if (bottom < headerEnd || top > innerHeight) return bringIntoView(opened.row);
    return change("label", { text: opened.text, topics: afterPicking(key, opened.topics) });
  }

  async function toggle(row) {
    openRow = openRow === row ? null : row;
    await update();
    bringIntoView(row);
  }

  /** If a post is open, the next one opens in its place. */
  async function move(step) {
    const focusedRow = Number(document.activeElement.closest("[data-row]")?.dataset.row ?? openRow ?? NaN);
    const next = posts[posts.findIndex(({ row }) => row === focusedRow) + step];
    if (next) await (openRow === null || openRow === next.row ? bringIntoView(next.row) : toggle(next.row));
  }

  function bringIntoView(row) {
    cardOf(row)?.querySelector(".toggle").focus({ preventScroll: true });
    cardOf(row)?.scrollIntoView({ block: "nearest" });
  }

  function cardOf(row) {
    return element.querySelector(`[data-row="${row}"]`);
  }

  async function undoAndShow() {
    let undoneRow = null;
    await undo(null, (row) => (openRow = undoneRow = row));
    bringIntoView(undoneRow);
  }

  const shortcuts = { J: () => act(() => move(1)), K: () => act(() => move(-1)), Z: () => act(undoAndShow) };
  return {
    element,
    load: (query) => (openRow === null ? null : get("post", { row: openRow, query })),
    draw,
    close: () => (openRow = null),
    focusFirst: () => element.querySelector(".toggle")?.focus({ preventScroll: true }),
    actionFor: (shortcut) =>
      shortcuts[shortcut] ?? (openRow === null ? undefined : picker.actionFor(shortcut)),
  };
}

/** A long post scrolls within its card. */
function scrollToMatch(text) {
  const match = text.querySelector("mark")?.getBoundingClientRect();
  const box = text.getBoundingClientRect();
  if (match?.bottom > box.bottom) text.scrollTop += match.top - box.top - box.height / 2;
}
