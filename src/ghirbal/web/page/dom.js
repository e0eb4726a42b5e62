// Everything on the page is built here, and a string only ever becomes a text node.

// A text can be a megabyte long, and an element for each word would freeze the page.
const MOST_SPANS = 2000;
const MENTION_OR_LINK = /((?:RT )?@\w+|https?:\/\/[!-~]+)/;

/** el("p.note", {onclick, "aria-label": ..., "--colour": ...}, ...children). Empty values are left out. */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (value == null) continue;
    if (name.startsWith("--")) element.style.setProperty(name, value);
    // As a property, a handler that happens to give false would cancel its event.
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...present(children));
  return element;
}

export function button(selector, properties, ...children) {
  return el(`button${selector}`, { type: "button", ...properties }, ...children);
}

/** Replace an element's children. The keyboard's focus stays on the control with the same `data-id`. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.id;
  parent.replaceChildren(...present(children));
  if (focused) parent.querySelector(`[data-id="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

/** A user's text, with `wrap(piece, span)` around each span. Spans count code points, as Python does. */
export function postText(text, spans = [], wrap = null) {
  const letters = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const span of spans.slice(0, MOST_SPANS)) {
    if (span.start < done) continue;
    pieces.push(plain(letters.slice(done, span.start).join("")));
    pieces.push(wrap(letters.slice(span.start, span.end).join(""), span));
    done = span.end;
  }
  // dir="auto" would take "RT @name: ..." for English.
  const isArabic = /\p{Script=Arabic}/u.test(text);
  const language = isArabic ? { dir: "rtl", lang: "ar" } : { dir: "auto" };
  return el("p.text", language, pieces, plain(letters.slice(done).join("")));
}

// Among Arabic words, "@name" would otherwise read "name@", and a link's last slash would come first.
function plain(text) {
  const parts = text.split(MENTION_OR_LINK);
  if (parts.length > MOST_SPANS) return text;
  return parts.map((part, place) => (place % 2 ? el("bdi", { dir: "ltr" }, part) : part));
}

/** Wrap a request so that an answer overtaken by a later request gives way to that one's. */
export function latestOnly(request, show) {
  let latest;
  return () => {
    const mine = Promise.resolve(request()).then((answer) => (mine === latest ? show(answer) : latest));
    return (latest = mine);
  };
}

export function afterPause(action, milliseconds = 150) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

function present(children) {
  return children.flat(Infinity).filter((child) => child instanceof Node || typeof child === "string");
}
