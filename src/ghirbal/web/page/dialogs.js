// Questions.

import { button, el, restFocus } from "./dom.js";
import { words } from "./language.js";

/** Resolves when the dialog closes. If `submit` throws, it stays open and shows why. */
export function dialog(title, content, { action, submit, problem = "", name } = {}) {
  const error = el("p.error", { role: "alert" }, problem);
  const accept = action && el("button.primary", {}, action);
  const dismiss = button("", { onclick: () => box.close() }, action ? words.cancel : words.close);
  const form = el("form", {}, el("h2", {}, title), error, content, el("div.row", {}, accept, dismiss));
  const box = el("dialog", { "aria-label": title, "data-name": name }, form);
  // The second half of the double click that opened it must not answer it.
  box.addEventListener(
    "click",
    (event) => event.detail > 1 && event.target === accept && event.preventDefault(),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    accept.disabled = true;
    try {
      await submit();
      box.close();
    } catch (failure) {
      if (!box.open) throw failure;
      error.textContent = failure.message;
    }
    accept.disabled = false;
  };
  // The focus goes back to where it was when the dialog opened. On a button, Enter would open it again.
  restFocus();
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => (box.onclose = () => resolve(box.remove())));
}

export function closeDialogs(name) {
  for (const box of document.querySelectorAll(`dialog[data-name="${name}"]`)) box.close();
}

export function field(label, input) {
  return el("label.field", {}, label, input);
}

/** A radio button or a check box with its label, and a quieter line of explanation. */
export function choice(input, label, hint) {
  return el("label.choice", {}, input, el("span", {}, label, hint && el("span.quiet", {}, hint)));
}
