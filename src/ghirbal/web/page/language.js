// The interface's words, numbers and dates, in Arabic or English.

export const isArabic = (localStorage.language ?? navigator.language).startsWith("ar");
export const language = isArabic ? "ar" : "en";

const catalogue = await (await fetch("page/words.json")).json();
/** The sentences of messages/page.toml, by kind. */
export const words = Object.fromEntries(
  Object.entries(catalogue).map(([kind, text]) => [kind, text[language]]),
);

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

/** A sentence with its values, each a number, a list or a text. */
export function say(kind, values) {
  const shown = (value) =>
    (Array.isArray(value) ? list : typeof value === "number" ? number : isolated)(value);
  return words[kind].replace(/\{(\w+)\}/g, (_, name) => shown(values[name]));
}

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

/** The days from one time to another. What both share is said once. */
export function days(first, last) {
  const format = new Intl.DateTimeFormat(locale, { ...DAY, timeZone: "UTC" });
  return format.formatRange(new Date(`${first}Z`), new Date(`${last}Z`));
}

export function applyLanguage() {
  Object.assign(document.documentElement, { lang: language, dir: isArabic ? "rtl" : "ltr" });
  document.title = words.product;
}

export function switchLanguage() {
  localStorage.language = isArabic ? "en" : "ar";
  location.reload();
}
