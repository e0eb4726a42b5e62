// The form for starting from keywords.

import { dialog } from "./dialogs.js";
import { button, el } from "./dom.js";
import { words } from "./language.js";
import { get } from "./requests.js";
import { change } from "./state.js";
import { setAsideHint } from "./topic-dialogs.js";

const BLANK_ROWS = 3;

export async function askForKeywords() {
  const pairs = [];
  const rows = el("div.keyword-rows", {}, el("b", {}, words.topic_name), el("b", {}, words.keywords));

  function addRow(name = "", keywords = "") {
    const pair = [
      el("input", { value: name, maxLength: 100, dir: "auto", "aria-label": words.topic_name }),
      el("input", { value: keywords, dir: "auto", "aria-label": words.keywords }),
    ];
    pair[1].oninput = () => (pair[0].required = pair[1].value.trim() !== "");
    pairs.push(pair);
    rows.append(...pair);
    return pair[0];
  }

  function submit() {
    const topics = pairs.map(([name, keywords]) => ({
      name: name.value.trim(),
      words: keywords.value.trim(),
    }));
    const given = topics.filter((topic) => topic.name || topic.words);
    if (given.length === 0) throw new Error(words.keywords_needed);
    return change("keywords", { topics: given });
  }

  for (const [name, keywords] of await get("keywords")) addRow(name, keywords);
  do addRow();
  while (pairs.length < BLANK_ROWS);
  pairs[0][1].placeholder = "رياضة مباراة دوري";
  const more = button(".link", { onclick: () => addRow().focus() }, `+ ${words.add_topic}`);
  const content = [el("p.quiet", {}, words.keywords_hint), rows, el("div", {}, more), setAsideHint()];
  return dialog(words.from_keywords, content, { action: words.train, submit });
}
