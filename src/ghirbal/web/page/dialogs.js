// Messages and questions.

import { button, el } from "./dom.js";
import { words } from "./language.js";

let hiding;

export function toast(message, { isError = false } = {}) {
  const note = el("p", { dir: "auto", className: isError ? "error" : "" }, message);
  document.getElementById("toast").replaceChildren(note);
  clearTimeout(hiding);
  hiding = setTimeout(() => note.remove(), isError ? 9000 : 2500);
  return note;
}

/** Resolves when the dialog closes. If `submit` throws, it stays open and shows why. */
export function dialog(title, content, { action, submit, problem = "" } = {}) {
  const error = el("p.error", { dir: "auto", role: "alert" }, problem);
  const accept = action && el("button.primary", {}, action);
  const dismiss = button("", { onclick: () => box.close() }, action ? words.cancel : words.close);
  const form = el("form", {}, el("h2", {}, title), content, error, el("div.row", {}, accept, dismiss));
  const box = el("dialog", { "aria-label": title }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    accept.disabled = true;
    try {
      await submit();
      box.close();
    } catch (failure) {
      error.textContent = failure.message;
    }
    accept.disabled = false;
  };
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => (box.onclose = () => resolve(box.remove())));
}

export function field(label, input) {
  return el("label.field", {}, label, input);
}
