// The server's errors and notes, in the page's language and with no word of the command line.

import { isArabic, isolated, list, number, words } from "./language.js";
import arabic, { terms } from "./messages-ar.js";

const SENTENCE_WITH_AN_OPTION = /(?<=\.) (?:(?!\. ).)*\s--[a-z](?:(?!\. ).)*/g;

/** `detail` is the server's English. Where there is a `kind`, `values` fill its Arabic template. */
export function worded({ kind, values = {}, detail }, status) {
  if (kind === "database") return words.databaseFault;
  if (!isArabic) return capitalised(withoutFileName(detail, values).replace(SENTENCE_WITH_AN_OPTION, ""));
  return arabic[kind]?.replace(/\{(\w+)\}/g, (_, name) => shown(name, values)) ?? words.refused(status);
}

function shown(name, values) {
  const value = values[name];
  if (name === "role" || name === "format_key") return terms[value] ?? isolated(value);
  if (Array.isArray(value)) return list(value.slice(0, 12)) + (value.length > 12 ? "…" : "");
  return typeof value === "number" ? number(value) : isolated(value);
}

function withoutFileName(detail, { file }) {
  return detail.startsWith(`${file}: `) ? detail.slice(file.length + 2) : detail;
}

function capitalised(text) {
  return text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
}
