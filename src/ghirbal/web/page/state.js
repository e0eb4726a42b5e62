// The server's state, kept fresh so that this tab follows the others.

import { toast } from "./dialogs.js";
import { words } from "./language.js";
import { get, post } from "./requests.js";

const POLL_MILLISECONDS = { idle: 2000, retraining: 300 };

export let state = null;
let onChange;
let timer;
let turn = Promise.resolve();

export function follow(listener) {
  onChange = listener;
  return refresh();
}

export function refresh() {
  return inTurn(() => get("state"));
}

/** Make a change. The server answers with the new state. */
export function change(path, body) {
  return inTurn(() => post(path, body));
}

export async function undo() {
  if (!state.can_undo) return;
  await change("undo");
  toast(words.undone);
}

// One at a time, so that an older state never replaces a newer one.
function inTurn(request) {
  const done = turn.then(request).then(adopt).finally(pollLater);
  turn = done.catch(() => {});
  return done;
}

async function adopt(next) {
  const before = state;
  if (JSON.stringify(next) === JSON.stringify(before)) return;
  state = next;
  if (before?.retraining && !next.retraining) {
    const error = next.retraining_error;
    toast(error ? `${words.notRetrained}\n${error}` : words.retrained, { isError: Boolean(error) });
  }
  await onChange();
}

function pollLater() {
  clearTimeout(timer);
  const poll = () => (document.hidden ? pollLater() : refresh());
  timer = setTimeout(poll, POLL_MILLISECONDS[state?.retraining ? "retraining" : "idle"]);
}
