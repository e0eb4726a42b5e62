// The interface's words, numbers and dates, in Arabic or English.

import arabic from "./words-ar.js";
import english from "./words-en.js";

export const isArabic = (localStorage.language ?? navigator.language).startsWith("ar");
export const words = isArabic ? arabic : english;

const locale = isArabic ? "ar-u-nu-latn-ca-gregory" : "en-GB";
const DAY = { day: "numeric", month: "short", year: "numeric" };
const DATE_PARTS = {
  hour: { ...DAY, hour: "2-digit", minute: "2-digit", hourCycle: "h23" },
  day: DAY,
  week: DAY,
  month: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};

export const number = new Intl.NumberFormat(locale).format;
export const percent = new Intl.NumberFormat(locale, { style: "percent" }).format;

/** A date as the file has it, not moved to the browser's time zone. */
export function date(iso, step = iso.endsWith("T00:00:00") ? "day" : "hour") {
  return new Date(`${iso}Z`).toLocaleString(locale, { ...DATE_PARTS[step], timeZone: "UTC" });
}

export function applyLanguage() {
  Object.assign(document.documentElement, isArabic ? { lang: "ar", dir: "rtl" } : { lang: "en", dir: "ltr" });
  document.title = words.product;
}

export function switchLanguage() {
  localStorage.language = isArabic ? "en" : "ar";
  location.reload();
}
