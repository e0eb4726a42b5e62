// How a topic is shown. Topics are known by their keys.

import { el } from "./dom.js";
import { isArabic, words } from "./language.js";
import { state } from "./state.js";

/** These stand in for a key: the post fits no topic, or has no word that the model knows. */
export const NO_TOPIC = "";
export const UNREAD = "|";
const HUES = [255, 45, 155, 330, 90, 205, 15, 295, 125];

export function isTopic(key) {
  return key !== NO_TOPIC && key !== UNREAD;
}

export function topicName(key) {
  if (!isTopic(key)) return key === UNREAD ? words.no_known_word : words.no_topic;
  const topic = knownTopics().find((topic) => topic.key === key);
  return (isArabic && topic?.arabic) || topic?.name || key;
}

export function topicColour(key) {
  const place = knownTopics().findIndex((topic) => topic.key === key);
  if (place < 0) return key === UNREAD ? "var(--unread)" : "var(--no-topic)";
  const lightness = [0.64, 0.8, 0.48][Math.floor(place / HUES.length) % 3];
  return `oklch(${lightness} 0.14 ${HUES[place % HUES.length]})`;
}

export function topicLabel(key) {
  return el(
    "span.topic",
    { "--colour": topicColour(key) },
    el("bdi", { title: topicName(key) }, topicName(key)),
  );
}

/** Until new topics are learnt, the model still answers with the former ones. */
function knownTopics() {
  return [...state.topics, ...state.former_topics];
}
