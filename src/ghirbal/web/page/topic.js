// How a topic is shown, chosen, added and renamed. Topics are known by their keys.

import { dialog, field } from "./dialogs.js";
import { button, el, fill } from "./dom.js";
import { TOPIC_KEYS } from "./keys.js";
import { isArabic, words } from "./language.js";
import { change, state } from "./state.js";

const HUES = [255, 45, 155, 330, 90, 205, 15, 295, 125];

export function topicName(key) {
  const topic = state.topics.find((topic) => topic.key === key);
  return (isArabic && topic?.arabic) || topic?.name || key || words.noTopic;
}

export function topicColour(key) {
  const place = state.topics.findIndex((topic) => topic.key === key);
  if (place < 0) return "oklch(0.72 0 0)";
  const lightness = [0.64, 0.8, 0.48][Math.floor(place / HUES.length) % 3];
  return `oklch(${lightness} 0.14 ${HUES[place % HUES.length]})`;
}

export function topicLabel(key) {
  return el("span.topic", { "--colour": topicColour(key) }, el("bdi", {}, topicName(key)));
}

/** A button and a key for each topic. With more topics than keys, a box narrows them down. */
export function topicPicker(current, choose) {
  const list = el("div.choices", { role: "group", "aria-label": words.chooseTopic });
  const finder =
    state.topics.length > TOPIC_KEYS.length &&
    el("input", {
      type: "search",
      placeholder: `${words.findTopic} (F)`,
      "aria-label": words.findTopic,
      oninput: draw,
      onkeydown: (event) => event.key === "Enter" && shown.length > 0 && choose(shown[0]),
    });
  let shown;

  function draw() {
    const wanted = finder ? finder.value.trim().toLowerCase() : "";
    shown = state.topics.map(({ key }) => key).filter((key) => topicName(key).toLowerCase().includes(wanted));
    fill(list, shown.map(choice));
  }

  function choice(key, place) {
    const properties = {
      onclick: () => choose(key),
      "aria-pressed": key === current,
      "data-id": `choice ${key}`,
    };
    return button("", properties, topicLabel(key), TOPIC_KEYS[place] && el("kbd", {}, TOPIC_KEYS[place]));
  }

  function actionFor(shortcut) {
    if (shortcut === "F" && finder) return () => finder.focus();
    const key = shown[TOPIC_KEYS.indexOf(shortcut)];
    return key === undefined ? undefined : () => choose(key);
  }

  draw();
  return { element: el("div.stack", {}, finder, list), actionFor };
}

/** Rename the topic, or with no key add one. */
export function askForTopicName(key = null) {
  const input = el("input", {
    required: true,
    pattern: ".*\\S.*",
    maxLength: 100,
    dir: "auto",
    value: key ? topicName(key) : "",
  });
  const submit = () => change("topic", { key, name: input.value });
  dialog(key ? words.rename : words.addTopic, field(words.topicName, input), { action: words.save, submit });
  input.select();
}
