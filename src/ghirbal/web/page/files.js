// Opening a file, and downloading the results.

import { dialog, field, toast } from "./dialogs.js";
import { button, el } from "./dom.js";
import { words } from "./language.js";
import { send, withQuery } from "./requests.js";
import { refresh, state } from "./state.js";

const TABLE_FORMATS = { csv: "CSV", xlsx: "Excel", parquet: "Parquet" };

export function chooseFile() {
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
  const row = (name, formats) => {
    const buttons = Object.entries(formats).map(([extension, text]) =>
      button(
        "",
        { onclick: () => download(`${name}.${extension}`), "data-id": `${name}.${extension}` },
        text,
      ),
    );
    return el("div.row", {}, el("span.grow", {}, words.downloads[name]), buttons);
  };
  return dialog(words.download, [
    state.file && row("sorted", TABLE_FORMATS),
    state.labels > 0 && row("labels", TABLE_FORMATS),
    row("model", { ghirbal: words.download }),
    state.not_learnt > 0 && el("p.quiet", {}, words.modelIsBehind),
  ]);
}

async function openFile(file) {
  try {
    await upload(file, {});
  } catch (error) {
    const inputs = ["text", "label", "encoding"].map((name) => el("input", { name, dir: "auto" }));
    const labels = [words.textColumn, words.labelColumn, words.encoding];
    const submit = () => upload(file, Object.fromEntries(inputs.map(({ name, value }) => [name, value])));
    const fields = inputs.map((input, place) =>
      field(el("span", {}, `${labels[place]} `, el("bdi.quiet", { dir: "ltr" }, `--${input.name}`)), input),
    );
    const content = [el("p.quiet", {}, words.openHint), fields];
    dialog(words.cannotOpen, content, { action: words.tryAgain, submit, problem: error.message });
  }
}

async function upload(file, options) {
  const note = toast(words.opening);
  await whileBusy(
    send(withQuery("file", { name: file.name, ...options }), { method: "POST", body: file }),
  ).finally(() => note.remove());
  await refresh();
}

async function download(name) {
  const data = await whileBusy(send(`download/${name}`).then((response) => response.blob()));
  const stem = state.file?.name.replace(/\..*/s, "") || "ghirbal";
  const link = el("a", { href: URL.createObjectURL(data), download: `${stem}-${name}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function whileBusy(work) {
  document.body.ariaBusy = "true";
  return work.finally(() => (document.body.ariaBusy = null));
}
