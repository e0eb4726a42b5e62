// Opening a file, and downloading the results.

import { dialog } from "./dialogs.js";
import { button, el, restFocus } from "./dom.js";
import { currentFilters, isFiltered } from "./filters.js";
import { isArabic, words } from "./language.js";
import { whileBusy } from "./notices.js";
import { send, withQuery } from "./requests.js";
import { askHowToRead, whileReading } from "./source.js";
import { state } from "./state.js";

const TABLE_FORMATS = { csv: "CSV", xlsx: "Excel", parquet: "Parquet" };

export function chooseFile() {
  restFocus();
  const input = el("input", { type: "file", onchange: () => openFile(input.files[0]) });
  input.click();
}

export function acceptDrops() {
  const hover = (isOver) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", isOver);
    if (event.type === "drop") openFile(event.dataTransfer.files[0]);
  };
  Object.assign(window, { ondragover: hover(true), ondragleave: hover(false), ondrop: hover(false) });
}

export function welcomeView() {
  const element = el(
    "section.welcome.stack",
    {},
    el("img", { src: "page/sieve.svg", alt: "" }),
    el("h2", {}, words.welcome),
    el("p.quiet", {}, words.welcomeHint),
    button(".primary", { onclick: chooseFile }, words.open),
  );
  return { element, update() {}, actionFor() {} };
}

export function offerDownloads() {
  const problem = el("p.error", { role: "alert" });
  const row = (name, formats) => {
    const buttons = Object.entries(formats).map(([extension, text]) => {
      const file = `${name}.${extension}`;
      const onclick = () =>
        download(file)
          .then(
            () => "",
            ({ message }) => message,
          )
          .then(say);
      return button("", { onclick, "data-id": file }, text);
    });
    return el("div.row", {}, el("span.grow", {}, words.downloads[name]), buttons);
  };
  const say = (message) => (problem.textContent = message);
  return dialog(words.download, [
    problem,
    state.file && row("report", { html: "HTML" }),
    state.file && isFiltered() && row("filtered", TABLE_FORMATS),
    state.file && row("sorted", TABLE_FORMATS),
    state.labels + state.set_aside > 0 && row("labels", TABLE_FORMATS),
    row("model", { ghirbal: words.download }),
    state.not_learnt > 0 && el("p.quiet", {}, words.modelIsBehind),
  ]);
}

async function openFile(file) {
  const upload = (choices) =>
    send(withQuery("file", { name: file.name, ...choices }), { method: "POST", body: file });
  try {
    await whileReading(() => upload({}));
  } catch (error) {
    askHowToRead(words.cannotOpen, {}, upload, error);
  }
}

async function download(name) {
  const query = { ...(state.file && currentFilters()), language: isArabic ? "ar" : "en" };
  const data = await whileBusy(words.preparing, async () =>
    (await send(withQuery(`download/${name}`, query))).blob(),
  );
  const stem = state.file?.name.replace(/\.[a-z][a-z0-9]{1,6}(\.gz)?$/i, "") || "ghirbal";
  const link = el("a", { href: URL.createObjectURL(data), download: `${stem}-${name}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
