// The one selection of posts, as filters. They outlast a reload or a change of language, but not the file.

import { state } from "./state.js";
import { isTopic } from "./topic.js";

const EVERY_POST = {
  query: "",
  story: null,
  topic: null,
  status: null,
  since: null,
  until: null,
  period: null,
};
export const NO_FILTERS = { ...EVERY_POST, step: null, strays: false };
const DEFAULTS = { ...NO_FILTERS, meaning: false, chart: "counts", offset: 0 };

export function currentFilters() {
  const saved = JSON.parse(sessionStorage.filters ?? "{}");
  const filters = { ...DEFAULTS, ...(saved.file === state.file.id && saved.filters) };
  const isGone = isTopic(filters.topic) && !state.topics.some(({ key }) => key === filters.topic);
  return isGone ? { ...filters, topic: null } : filters;
}

export function changeFilters(changed) {
  // A period is known by its place in the chart.
  const isNewChart = ["since", "until", "step", "strays"].some((name) => name in changed);
  const filters = { ...currentFilters(), offset: 0, ...(isNewChart && { period: null }), ...changed };
  sessionStorage.filters = JSON.stringify({ file: state.file.id, filters });
}

export function isFiltered(filters = currentFilters()) {
  return Object.entries(EVERY_POST).some(([name, none]) => filters[name] !== none);
}
