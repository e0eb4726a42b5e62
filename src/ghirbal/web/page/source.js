// How the open file was read, and reading it another way.

import { choice, dialog, field } from "./dialogs.js";
import { button, el, fill, select } from "./dom.js";
import { isolated, language, list, say, words } from "./language.js";
import { whileBusy } from "./notices.js";
import { post } from "./requests.js";
import { refresh } from "./state.js";

const ROLES = ["text", "date", "source", "label"];
const ENCODINGS = ["utf-8", "windows-1256", "utf-16-le", "utf-16-be", "iso-8859-6"];
const SEPARATORS = [",", ";", "tab", "|", "none"];
const LABEL_SEPARATORS = ["|", ",", "،", ";", "#", "none"];
const MARK_NAMES = { tab: words.mark_tab, none: words.mark_none };
// No column has this name, and the empty one means "none".
const AUTOMATIC = "\0";
// The bar and the chart say these in their own way.
const SAID_ELSEWHERE = ["columns", "time_zones"];

export function sourceBar(file, action) {
  const fact = (label, value) => el("span", {}, el("span.quiet", {}, `${label}:`), " ", el("bdi", {}, value));
  const notes = file.notes.filter(({ kind }) => !SAID_ELSEWHERE.includes(kind));
  const reopen = (choices) => post("reopen", choices);
  const facts = el(
    "div.row.facts",
    {},
    el("b", {}, isolated(file.shown_name[language])),
    el("span.quiet", {}, say("post_count", { count: file.posts })),
    file.sheets.length > 1 &&
      fact(words.role_sheet, list(file.sheets_read.slice(0, 3)) + (file.sheets_read[3] ? "…" : "")),
    ROLES.map((role) => fact(words[`role_${role}`], file.chosen[role] ?? words.none)),
    button(".link", { onclick: () => askHowToRead(words.how_to_read, file, reopen) }, words.change),
  );
  const said = notes.map((note) =>
    el(note.is_warning ? "li.warning" : "li", {}, withoutName(note[language], file)),
  );
  return el("section.source", {}, el("div", {}, facts, el("ul.row.quiet.notes", {}, said)), action);
}

export function whileReading(read) {
  return whileBusy(words.opening, () => read().then(refresh));
}

/** `known` has what the file is known to hold. An error can add to that, and `read(choices)` tries again. */
export function askHowToRead(title, known, read, error) {
  const [main, rest] = [el("div.fields"), el("div.fields")];
  const noHeader = el("input", { type: "checkbox", checked: Boolean(known.reading?.no_header) });
  let lists = [];

  function draw({ fields = [], sheets = [], chosen = {} }, given) {
    const named = (name, values, others = []) => {
      const automatic =
        chosen[name] && !(name in given) ? `${words.automatic}: ${list([chosen[name]])}` : words.automatic;
      const offered = [...new Set([...values, ...(given[name] ? [given[name]] : [])])];
      const options = [
        [AUTOMATIC, automatic],
        ...others,
        ...offered.map((value) => [value, MARK_NAMES[value] ?? value]),
      ];
      return select({ name }, options, given[name]);
    };
    const columns =
      fields.length > 0
        ? ROLES.map((role) => named(role, fields, role === "text" ? [] : [["", words.none]]))
        : [];
    const sheet = sheets.length > 1 && named("sheet", sheets);
    // Another sheet has other columns.
    if (sheet) sheet.onchange = () => columns.forEach((column) => (column.value = AUTOMATIC));
    const first = [sheet, ...columns].filter(Boolean);
    const more = [
      named("encoding", ENCODINGS),
      named("separator", SEPARATORS),
      named("label_separator", LABEL_SEPARATORS),
    ];
    lists = [...first, ...more];
    fill(
      main,
      first.map((one) => field(words[`role_${one.name}`], one)),
    );
    fill(
      rest,
      more.map((one) => field(words[`role_${one.name}`], one)),
      choice(noHeader, words.no_header),
    );
  }

  function learnFrom({ refusal }, given) {
    const sheets = refusal?.sheets?.length > 0 ? refusal.sheets : known.sheets;
    draw((known = { ...known, fields: refusal?.columns ?? known.fields, sheets }), given);
  }

  async function submit() {
    const picked = lists.filter(({ value }) => value !== AUTOMATIC).map(({ name, value }) => [name, value]);
    const given = { ...Object.fromEntries(picked), ...(noHeader.checked && { no_header: true }) };
    await whileReading(() => read(given)).catch((failure) => {
      learnFrom(failure, given);
      throw failure;
    });
  }

  learnFrom(error ?? {}, known.reading ?? {});
  const details = el(
    "details",
    { open: main.childElementCount === 0 },
    el("summary", {}, words.more_settings),
    rest,
  );
  return dialog(title, [main, details], {
    action: words.read_again,
    submit,
    problem: error?.message,
    name: "reading",
  });
}

/** The bar already names the file that a note begins with. */
function withoutName(note, { shown_name }) {
  const prefix = [shown_name[language], isolated(shown_name[language])].find((name) =>
    note.startsWith(`${name}: `),
  );
  return note
    .slice(prefix ? prefix.length + 2 : 0)
    .replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
}
