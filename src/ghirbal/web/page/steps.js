// The steps of a review in words, and undoing them.

import { button, el } from "./dom.js";
import { say, words } from "./language.js";
import { toast } from "./notices.js";
import { change, state } from "./state.js";
import { postText } from "./text.js";
import { topicName } from "./topic.js";

const EXCERPT_LENGTH = 200;

export function stepView({ kind, text, topics }) {
  const names = topics.map(({ key, name }) => name ?? topicName(key));
  const all = names.length > 0 ? names : [words.no_topic];
  const said = say(`step_${kind}`, { topic: all[0], into: all.slice(1), all });
  return el("span.step", {}, el("span", {}, said), text && postText(text.slice(0, EXCERPT_LENGTH)));
}

/** Undo the step with this id, or this tab's last. `reveal(row)` brings its post into view. */
export async function undo(step = null, reveal = () => {}) {
  if (step === null && !state.can_undo) return toast(words.nothing_to_undo);
  await change("undo", { step }, (undone) => {
    const again = button(".link", { onclick: () => redo(undone.id) }, words.redo);
    toast([el("b", {}, words.undone), " ", stepView(undone)], again);
    if (undone.row !== null) reveal(undone.row);
  });
}

export function redo(step = null) {
  return change("redo", { step }, (redone) => toast([el("b", {}, words.redone), " ", stepView(redone)]));
}
