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
  const box = el("textarea", { rows: 3, value: sessionStorage.tried ?? "", oninput: afterPause(update) });
  // The text outlasts a reload, which a change of language is.
  const follow = () => {
    box.dir = box.value.trim() ? directionOf(box.value) : "";
    sessionStorage.tried = box.value;
  };
  box.addEventListener("input", follow);
  follow();
  return {
    element: el("div.stack.narrow", {}, el("label.field", {}, words.try_hint, box), answer),
    update,
    actionFor: (shortcut) => (shortcut === "/" ? () => box.focus() : undefined),
  };
}
