// The steps of a review in words, and undoing them.

import { button, el } from "./dom.js";
import { isolated, list, words } from "./language.js";
import { toast } from "./notices.js";
import { change, state } from "./state.js";
import { postText } from "./text.js";
import { topicName } from "./topic.js";

const EXCERPT_LENGTH = 200;

export function stepView({ kind, text, topics }) {
  const names = topics.map(({ key, name }) => name ?? topicName(key));
  const [first, ...others] = names.length > 0 ? names : [words.noTopic];
  const said = words.steps[kind](isolated(first), list(others), list([first, ...others]));
  return el("span.step", {}, el("span", {}, said), text && postText(text.slice(0, EXCERPT_LENGTH)));
}

/** Undo the step with this id, or the last one. `reveal(row)` brings its post into view. */
export async function undo(step = null, reveal = () => {}) {
  if (step === null && !state.can_undo) return toast(words.nothingToUndo);
  await change("undo", { step }, (undone) => {
    const again = button(".link", { onclick: redo }, words.redo);
    toast([el("b", {}, words.undone), " ", stepView(undone)], again);
    if (undone.row !== null) reveal(undone.row);
  });
}

export function redo() {
  return change("redo", {}, () => toast(words.redone));
}
