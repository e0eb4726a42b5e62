// The topics, what the model has learnt of each, and ways to change them.

import { button, el, fill, latestOnly } from "./dom.js";
import { askForKeywords } from "./keywords.js";
import { number, words } from "./language.js";
import { qualityPanel, retrain } from "./quality.js";
import { get } from "./requests.js";
import { change, state, undo } from "./state.js";
import { askForTopicName, topicColour, topicLabel } from "./topic.js";

export function topicsView() {
  const tools = el("div.row");
  const cards = el("ul.topic-cards");
  const panel = el("aside.card.stack.quality");

  function draw(pairs) {
    const tellingWords = new Map(pairs);
    const tool = (text, onclick) => button("", { onclick, "data-id": text }, text);
    fill(
      tools,
      tool(words.addTopic, () => askForTopicName()),
      tool(words.fromKeywords, askForKeywords),
      state.topics.some((topic) => topic.words) &&
        tool(words.dropKeywords, () => change("keywords", { topics: [] })),
      state.file?.labels > 0 &&
        tool(words.importLabels(number(state.file.labels)), () => change("import-labels")),
      state.can_undo && tool(words.undo, undo),
    );
    fill(
      cards,
      state.topics.map((topic) => topicCard(topic, tellingWords.get(topic.key))),
    );
    fill(panel, qualityPanel());
  }

  const shortcuts = { N: () => askForTopicName(), "Shift+R": retrain };
  return {
    element: el("div.with-panel", {}, el("div.stack", {}, tools, cards), panel),
    update: latestOnly(() => get("telling-words"), draw),
    actionFor: (shortcut) => shortcuts[shortcut],
  };
}

function topicCard({ key, words: keywords }, tellingWords) {
  const rename = button(
    ".link",
    { onclick: () => askForTopicName(key), "data-id": `rename ${key}` },
    words.rename,
  );
  return el(
    "li.card.stack",
    { "--colour": topicColour(key) },
    el("div.row.spread", {}, el("h2", {}, topicLabel(key)), rename),
    tellingWords
      ? el(
          "div.row.telling",
          { dir: "rtl", lang: "ar" },
          tellingWords.map((word) => el("bdi.share", {}, word)),
        )
      : !keywords && el("p.quiet", {}, words.notLearntYet),
    keywords && el("p.quiet", {}, `${words.keywords}: `, el("bdi", {}, keywords)),
  );
}
