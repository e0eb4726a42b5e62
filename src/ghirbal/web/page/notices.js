// Messages at the edge of the page. Each has a slot, and replaces the last one there.

import { button, el } from "./dom.js";
import { words } from "./language.js";

const SECONDS_ON_SHOW = 5;
const shown = new Map();

/** It stays until `dismiss(slot)`. An error, or one that `stays`, has a button that does so. */
export function notice(slot, content, { isError = false, stays = isError } = {}) {
  dismiss(slot);
  const close = stays && button(".link", { onclick: () => dismiss(slot), "aria-label": words.close }, "✕");
  const note = el(isError ? "div.notice.fault" : "div.notice", {}, el("p", {}, content), close);
  document.getElementById("notices").append(note);
  shown.set(slot, note);
  return note;
}

export function dismiss(slot) {
  shown.get(slot)?.remove();
  shown.delete(slot);
}

export function toast(content, action) {
  const note = notice("toast", content);
  if (action) note.append(action);
  setTimeout(() => note.remove(), SECONDS_ON_SHOW * 1000);
}

export function showError({ message }) {
  notice("error", message, { isError: true });
}

export async function whileBusy(message, work) {
  notice("busy", message);
  document.body.ariaBusy = "true";
  try {
    return await work();
  } finally {
    dismiss("busy");
    document.body.ariaBusy = null;
  }
}
