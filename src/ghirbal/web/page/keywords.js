// The form for starting from keywords.

import { dialog } from "./dialogs.js";
import { button, el } from "./dom.js";
import { words } from "./language.js";
import { change, state } from "./state.js";
import { setAsideHint } from "./topic-dialogs.js";
import { topicName } from "./topic.js";

const BLANK_ROWS = 3;

export function askForKeywords() {
  const pairs = [];
  const rows = el("div.keyword-rows", {}, el("b", {}, words.topicName), el("b", {}, words.keywords));

  function addRow(name = "", keywords = "") {
    const pair = [
      el("input", { value: name, maxLength: 100, dir: "auto", "aria-label": words.topicName }),
      el("input", { value: keywords, dir: "auto", "aria-label": words.keywords }),
    ];
    pair[1].oninput = () => (pair[0].required = pair[1].value.trim() !== "");
    pairs.push(pair);
    rows.append(...pair);
    return pair[0];
  }

  function submit() {
    const topics = pairs.map(([name, keywords]) => ({ name: name.value, words: keywords.value.trim() }));
    const given = topics.filter((topic) => topic.words);
    if (given.length === 0) throw new Error(words.keywordsNeeded);
    return change("keywords", { topics: given });
  }

  for (const topic of state.topics) if (topic.words) addRow(topicName(topic.key), topic.words);
  do addRow();
  while (pairs.length < BLANK_ROWS);
  pairs[0][1].placeholder = "رياضة مباراة دوري";
  const more = button(".link", { onclick: () => addRow().focus() }, `+ ${words.addTopic}`);
  const content = [el("p.quiet", {}, words.keywordsHint), rows, el("div", {}, more), setAsideHint()];
  return dialog(words.fromKeywords, content, { action: words.train, submit });
}
