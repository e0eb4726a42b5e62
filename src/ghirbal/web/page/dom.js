// Everything on the page is built here, and a string only ever becomes a text node.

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

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

/** A list to choose from. `options` are [value, text] pairs. */
export function select(properties, options, chosen) {
  const items = options.map(([value, text]) => el("option", { value, selected: value === chosen }, text));
  return el("select", properties, items);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...present(children));
}

/** Draw, and leave the keyboard's focus where it was, or on the new control with the same `data-id`. */
export function keepingFocus(draw) {
  const focused = document.activeElement;
  draw();
  if (document.activeElement !== document.body || focused === document.body) return;
  const heir = focused.dataset.id && document.querySelector(`[data-id="${CSS.escape(focused.dataset.id)}"]`);
  (focused.isConnected ? focused : heir || null)?.focus({ preventScroll: true });
  if (document.activeElement === document.body) restFocus();
}

/** Put the focus where every shortcut works, and Enter presses nothing. */
export function restFocus() {
  document.querySelector("main").focus({ preventScroll: true });
}

/** Where a click moves things, the second half of a double click would land on something unread. */
export function withoutDoubleClicks(element) {
  element.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), {
    capture: true,
  });
  return element;
}

/** Load and draw. An answer overtaken by a later request gives way to that one's. */
export function latestOnly(load, draw) {
  let latest;
  return () => {
    const show = (answer) => (mine === latest ? keepingFocus(() => draw(answer)) : latest);
    const mine = Promise.resolve(load()).then(show);
    return (latest = mine);
  };
}

/** Runs tasks one at a time. Each caller gets its own task's result or failure. */
export function takingTurns() {
  let last = Promise.resolve();
  return async (task) => {
    const before = last;
    let finish;
    last = new Promise((resolve) => (finish = resolve));
    try {
      await before;
      return await task();
    } finally {
      finish();
    }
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
