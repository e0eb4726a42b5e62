// The header, and which view is on show.

import { closeDialogs } from "./dialogs.js";
import { button, el, fill, keepingFocus, restFocus } from "./dom.js";
import { acceptDrops, chooseFiles, offerDownloads, welcomeView } from "./files.js";
import { shortcutOf } from "./keys.js";
import { applyLanguage, isolated, language, switchLanguage, words } from "./language.js";
import { dismiss, showError } from "./notices.js";
import { announceTraining } from "./quality.js";
import { reviewView } from "./review-view.js";
import { act, follow, state } from "./state.js";
import { redo, undo } from "./steps.js";
import { storiesView } from "./stories-view.js";
import { timelineView } from "./timeline-view.js";
import { topicsView } from "./topics-view.js";
import { tryView } from "./try-view.js";

const VIEWS = {
  stories: storiesView,
  timeline: timelineView,
  review: reviewView,
  topics: topicsView,
  try: tryView,
};
const NEED_A_FILE = ["stories", "timeline", "review"];
const SHORTCUTS = { Z: () => act(undo), "Shift+Z": () => act(redo) };
const root = document.documentElement;
const main = document.querySelector("main");

// A view keeps its place until another file is opened.
let views = {};
let fileId;
let view;

async function show() {
  if (state === null) return;
  if (fileId !== state.file?.id) {
    [fileId, views] = [state.file?.id, {}];
    closeDialogs("reading");
    dismiss("error");
  }
  const name =
    Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ??
    (state.file?.dates ? "stories" : "timeline");
  const former = view;
  view = views[name] ??= state.file || !NEED_A_FILE.includes(name) ? VIEWS[name]() : welcomeView();
  keepingFocus(() => fill(document.querySelector("header"), header(name)));
  if (view !== former) {
    former?.leave?.();
    dismiss("discovery");
    main.replaceChildren(view.element);
    scrollTo(0, 0);
    // Enter on a link in the header would otherwise follow it again.
    restFocus();
  }
  await view.update();
}

function header(current) {
  const link = (name) =>
    el(
      "a",
      { href: `#${name}`, "aria-current": name === current ? "page" : null, "data-id": name },
      words[`view_${name}`],
    );
  const tool = (selector, text, onclick, label) =>
    button(selector, { onclick, title: label, "aria-label": label, "data-id": text }, text);
  return [
    el("h1", {}, el("img", { src: "page/sieve.svg", alt: "" }), words.product),
    el("nav", {}, Object.keys(VIEWS).map(link)),
    el(
      "span.file-name.quiet",
      {},
      state.file && !["stories", "timeline"].includes(current) && isolated(state.file.shown_name[language]),
    ),
    el(
      "div.row.tools",
      {},
      tool("", words.open, chooseFiles),
      tool("", words.download, offerDownloads),
      tool(".link", words.other_language, switchLanguage),
      tool(".link", "◐", switchTheme, words.theme),
    ),
  ];
}

function switchTheme() {
  const isDark =
    (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  root.dataset.theme = localStorage.theme = isDark ? "light" : "dark";
}

function onKey(event) {
  const shortcut = view && shortcutOf(event);
  const action = shortcut && (view.actionFor(shortcut) ?? SHORTCUTS[shortcut]);
  if (!action) return;
  event.preventDefault();
  action();
}

if (localStorage.theme) root.dataset.theme = localStorage.theme;
applyLanguage();
acceptDrops();
addEventListener("hashchange", show);
addEventListener("keydown", onKey);
addEventListener("unhandledrejection", (event) => {
  showError(event.reason);
  // A bug, such as a TypeError, also goes to the console.
  if (event.reason.name === "Error") event.preventDefault();
});
follow((before) => {
  announceTraining(before);
  return show();
});
