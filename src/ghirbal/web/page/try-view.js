// A box that sorts any text as it is typed.

import { afterPause, el, fill, latestOnly } from "./dom.js";
import { words } from "./language.js";
import { post } from "./requests.js";
import { directionOf } from "./text.js";
import { whyView } from "./why.js";

export function tryView() {
  const answer = el("section.card.current", { "aria-live": "polite" });
  const update = latestOnly(
    () => box.value.trim() !== "" && post("why", { text: box.value }),
    (why) => fill(answer, why && whyView(why)),
  );
  const box = el("textarea", { rows: 3, oninput: afterPause(update) });
  box.addEventListener("input", () => (box.dir = box.value.trim() ? directionOf(box.value) : ""));
  return {
    element: el("div.stack.narrow", {}, el("label.field", {}, words.tryHint, box), answer),
    update,
    actionFor: (shortcut) => (shortcut === "/" ? () => box.focus() : undefined),
  };
}
