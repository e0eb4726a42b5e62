// The server's state, kept fresh so that this tab follows the others.

import { takingTurns } from "./dom.js";
import { words } from "./language.js";
import { dismiss, notice } from "./notices.js";
import { get, post } from "./requests.js";

const POLL_MILLISECONDS = { idle: 2000, training: 300 };

export let state = null;
// One request at a time, so that an older state never replaces a newer one.
const inTurn = takingTurns();
const actionsInTurn = takingTurns();
let failures = 0;
let onChange;
let timer;

/** `listener(before)` is called with the former state whenever there is a new one. */
export function follow(listener) {
  onChange = listener;
  return poll();
}

export function refresh() {
  return inTurn(async () => adopt(await get("state")));
}

/** Make a change, and give its outcome. `whenSaved(outcome)` runs before anything is drawn again. */
export function change(path, body, whenSaved = () => {}) {
  return inTurn(async () => {
    const { outcome, ...next } = await post(path, body).catch((error) => {
      throw error.refusal?.kind ? error : new Error(`${words.not_saved} ${error.message}`);
    });
    dismiss("error");
    whenSaved(outcome);
    await adopt(next);
    return outcome;
  });
}

/** Quick keys wait for one another. If one fails, those behind it are dropped: they were meant for later posts. */
export function act(action) {
  const failuresBefore = failures;
  return actionsInTurn(async () => {
    try {
      if (failures === failuresBefore) await action();
    } catch (error) {
      failures += 1;
      throw error;
    }
  });
}

async function adopt(next) {
  const before = state;
  dismiss("connection");
  if (JSON.stringify(next) === JSON.stringify(before)) return;
  state = next;
  pollLater();
  await onChange(before);
}

async function poll() {
  try {
    if (!document.hidden || state === null) await refresh();
  } catch (error) {
    notice("connection", error.message, { isError: true });
  }
  pollLater();
}

function pollLater() {
  clearTimeout(timer);
  timer = setTimeout(poll, POLL_MILLISECONDS[state?.training === "running" ? "training" : "idle"]);
}
