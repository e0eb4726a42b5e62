// The topics, what the model has learnt of each, and ways to change them.

import { button, el, fill, latestOnly, withoutDoubleClicks } from "./dom.js";
import { askForKeywords } from "./keywords.js";
import { language, number, say, words } from "./language.js";
import { qualityPanel, retrain } from "./quality.js";
import { get } from "./requests.js";
import { change, state } from "./state.js";
import { redo, stepView, undo } from "./steps.js";
import * as ask from "./topic-dialogs.js";
import { topicColour, topicLabel } from "./topic.js";

export function topicsView() {
  const tools = el("div.row");
  const aside = el("div.card.row.spread.set-aside");
  const task = el("p.quiet.task");
  const cards = el("ul.topic-cards");
  const panel = el("section.card.stack.quality");
  const history = el("section.card.stack.history");

  function draw({ telling_words, counts, steps }) {
    const [tellingWords, sizes] = [new Map(telling_words), new Map(counts)];
    const tool = (text, onclick, kind = "") => button(kind, { onclick, "data-id": text }, text);
    fill(
      tools,
      state.file && tool(words.discover_many, ask.askToDiscover, ".primary"),
      tool(words.from_keywords, askForKeywords),
      state.file?.labels > 0 &&
        tool(say("import_labels", { count: state.file.labels }), ask.askToTakeFileLabels),
      tool(words.add_topic, ask.askToAdd),
      state.basis !== "model" && tool(words.back_to_start, () => change("starting-model"), ".link"),
    );
    const restore = tool(words.restore, () => change("restore"), ".link");
    fill(aside, state.set_aside > 0 && [el("p", {}, say("set_aside", { count: state.set_aside })), restore]);
    fill(
      cards,
      state.topics.map((topic) => topicCard(topic, tellingWords.get(topic.key), sizes.get(topic.key))),
    );
    fill(task, `${words.models_task} ${state.task[language]}`);
    fill(panel, qualityPanel());
    fill(history, steps.length > 0 && [el("h2", {}, words.history), el("ol", {}, steps.map(stepRow))]);
  }

  const shortcuts = { N: ask.askToAdd, "Shift+R": retrain };
  const columns = [el("div.stack", {}, tools, aside, task, cards), el("aside.stack", {}, panel, history)];
  return {
    element: withoutDoubleClicks(el("div.with-panel", {}, columns)),
    update: latestOnly(() => get("topics"), draw),
    actionFor: (shortcut) => shortcuts[shortcut],
  };
}

function topicCard({ key, words: keywords }, tellingWords, size) {
  const action = (name, run) =>
    button(".link", { onclick: () => run(key), "data-id": `${name} ${key}` }, words[name]);
  const chips = tellingWords?.map((word) => el("bdi.share", {}, word));
  return el(
    "li.card.stack",
    { "--colour": topicColour(key) },
    el(
      "div.title",
      {},
      el("h2", {}, topicLabel(key)),
      size >= 0 && el("span.quiet.figure", {}, number(size)),
    ),
    chips
      ? el("div.row.telling", { dir: "rtl", lang: "ar" }, chips)
      : el("p.quiet", {}, state.training === "running" ? words.retraining : words.not_learnt_yet),
    keywords && el("p.quiet", {}, `${words.keywords}: `, el("bdi", {}, keywords)),
    el(
      "div.row.card-actions",
      {},
      action("rename", ask.askToRename),
      state.topics.length > 1 && action("merge", ask.askToMerge),
      size > 0 && action("split", ask.askToSplit),
      state.topics.length > 1 && action("remove", ask.askToRemove),
    ),
  );
}

function stepRow(step) {
  const [reverse, text] = step.is_undone ? [redo, words.redo] : [undo, words.undo];
  const action = button(".link", { onclick: () => reverse(step.id), "data-id": `step ${step.id}` }, text);
  return el(step.is_undone ? "li.undone" : "li", {}, stepView(step), action);
}
