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
export const list = (items) => items.map(isolated).join(isArabic ? "، " : ", ");
const whole = new Intl.NumberFormat("en", { style: "percent" });
const fine = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

/** Nothing short of all is shown as 100%. After an Arabic word, the sign would move to the left. */
export function percent(share) {
  const isNearlyAll = share > 0.99 && share < 1;
  const figure = (isNearlyAll || share < 0.095 ? fine : whole).format(
    isNearlyAll ? Math.min(share, 0.999) : share,
  );
  return isArabic ? `\u2066${figure}\u2069` : figure;
}

/** A model is never certain. */
export function probability(share) {
  return percent(Math.min(share, 0.99));
}

/** A name within a sentence, which may run in the other direction. */
export function isolated(text) {
  return `\u2068${text}\u2069`;
}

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
