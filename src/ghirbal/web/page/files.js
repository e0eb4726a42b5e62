// Opening a file, and downloading the results.

import { closeDialogs, dialog } from "./dialogs.js";
import { button, el, restFocus } from "./dom.js";
import { currentFilters, isFiltered } from "./filters.js";
import { language, say, words } from "./language.js";
import { whileBusy } from "./notices.js";
import { send, withQuery } from "./requests.js";
import { askHowToRead, whileReading } from "./source.js";
import { state } from "./state.js";
import { chosenFiles, droppedFiles, packed } from "./uploads.js";

const TABLE_FORMATS = { csv: "CSV", xlsx: "Excel", parquet: "Parquet" };

export function chooseFiles() {
  choose({ multiple: true });
}

export function acceptDrops() {
  const hover = (isOver) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", isOver);
    if (event.type === "drop") droppedFiles(event.dataTransfer).then(openFiles);
  };
  Object.assign(window, { ondragover: hover(true), ondragleave: hover(false), ondrop: hover(false) });
}

export function welcomeView() {
  const element = el(
    "section.welcome.stack",
    {},
    el("img", { src: "page/sieve.svg", alt: "" }),
    el("h2", {}, words.welcome),
    el("p.quiet", {}, words.welcome_hint),
    button(".primary", { onclick: chooseFiles }, words.open),
    button(".link", { onclick: () => choose({ webkitdirectory: true }) }, words.open_folder),
  );
  return { element, update() {}, actionFor() {} };
}

export function offerDownloads() {
  const problem = el("p.error", { role: "alert" });
  const row = (name, formats, count) => {
    const buttons = Object.entries(formats).map(([extension, text]) => {
      const file = `${name}.${extension}`;
      const onclick = () => {
        problem.textContent = "";
        download(file).catch(({ message }) => (problem.textContent = message));
      };
      return button("", { onclick, "data-id": file }, text);
    });
    const kind = name === "report" && isFiltered() ? "report_of_selection" : name;
    return el("div.row", {}, el("span.grow", {}, say(`download_${kind}`, { count })), buttons);
  };
  return dialog(words.download, [
    problem,
    state.file && row("stories", { html: "HTML" }),
    state.file && row("report", { html: "HTML" }),
    state.file && isFiltered() && row("filtered", TABLE_FORMATS),
    state.file && row("sorted", TABLE_FORMATS),
    state.labels > 0 && row("labels", TABLE_FORMATS, state.labels),
    state.set_aside > 0 && row("aside", TABLE_FORMATS, state.set_aside),
    row("model", { ghirbal: words.download }),
    state.not_learnt > 0 && state.training !== "running" && el("p.quiet", {}, words.model_is_behind),
  ]);
}

function choose(properties) {
  restFocus();
  const input = el("input", { type: "file", onchange: () => openFiles(chosenFiles(input)), ...properties });
  input.click();
}

async function openFiles(files) {
  closeDialogs("reading");
  const upload = async (choices) => {
    await send(withQuery("file", choices), { method: "POST", body: packed(files) });
    // A new file starts at the view that suits it.
    history.replaceState(null, "", location.pathname);
  };
  try {
    await whileReading(() => upload({}));
  } catch (error) {
    askHowToRead(words.cannot_open, {}, upload, error);
  }
}

async function download(name) {
  const query = { ...(state.file && currentFilters()), language };
  const data = await whileBusy(words.preparing, async () =>
    (await send(withQuery(`download/${name}`, query))).blob(),
  );
  const stem = state.file?.name.replace(/\.[a-z][a-z0-9]{1,6}(\.gz)?$/i, "") || "ghirbal";
  const link = el("a", { href: URL.createObjectURL(data), download: `${stem}-${name}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
