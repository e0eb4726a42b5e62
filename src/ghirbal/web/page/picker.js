// Choosing a post's topic. A view keeps one picker, so that what is typed in it outlasts any redrawing.

import { button, el, fill } from "./dom.js";
import { TOPIC_KEYS } from "./keys.js";
import { words } from "./language.js";
import { state } from "./state.js";
import { isTopic, NO_TOPIC, topicLabel, topicName } from "./topic.js";

const NO_TOPIC_KEY = "X";

/** A button and a key for each topic. With more topics than keys, a box narrows them down. */
export function topicPicker(choose) {
  let chosen = [];
  let shown = [];
  const list = el("div.choices", { role: "group", "aria-label": words.choose_topic });
  const finder = el("input", {
    type: "search",
    placeholder: `${words.find_topic} (F)`,
    "aria-label": words.find_topic,
    oninput: draw,
    onkeydown({ key }) {
      if (key === "Enter" && finder.value.trim() !== "" && shown.length > 0) pick(shown[0]);
      if (key === "Escape") leaveFinder();
    },
  });

  function leaveFinder() {
    // The letters that follow are shortcuts again.
    if (document.activeElement === finder) list.focus({ preventScroll: true });
    finder.value = "";
    draw();
  }

  function pick(key) {
    leaveFinder();
    choose(key);
  }

  function draw() {
    const wanted = folded(finder.value.trim());
    const isInUse = wanted !== "" || finder.matches(":focus");
    finder.hidden = state.topics.length <= TOPIC_KEYS.length && !isInUse;
    shown = state.topics.map(({ key }) => key).filter((key) => folded(topicName(key)).includes(wanted));
    fill(list, [
      ...shown.map((key, place) => choice(key, TOPIC_KEYS[place])),
      choice(NO_TOPIC, NO_TOPIC_KEY),
    ]);
  }

  function choice(key, shortcut) {
    const properties = { onclick: () => pick(key), "aria-pressed": chosen.includes(key) };
    const hint = shortcut && el("kbd", {}, shortcut);
    return button("", { ...properties, "data-id": `choice ${key}` }, topicLabel(key), hint);
  }

  list.tabIndex = -1;
  return {
    element: el("div.stack", {}, finder, list),
    show(keys) {
      chosen = keys;
      draw();
    },
    actionFor(shortcut) {
      if (shortcut === "F" && !finder.hidden) return () => finder.focus();
      const key = shortcut === NO_TOPIC_KEY ? NO_TOPIC : shown[TOPIC_KEYS.indexOf(shortcut)];
      return key === undefined ? undefined : () => pick(key);
    },
  };
}

/** A post's topics after `key` is picked. Where a post can have several, a second pick takes one away. */
export function afterPicking(key, keys) {
  if (key === NO_TOPIC) return [];
  const others = state.several ? keys.filter((other) => isTopic(other) && other !== key) : [];
  return state.several && keys.includes(key) ? others : [...others, key];
}

/** Without case, vowel marks, hamzas, or the differences that typists overlook. */
function folded(name) {
  const bare = name.normalize("NFKD").replace(/[\p{M}ـ]/gu, "");
  return bare.replace(/[ٱةى]/g, (letter) => ({ ٱ: "ا", ة: "ه", ى: "ي" })[letter]).toLowerCase();
}
