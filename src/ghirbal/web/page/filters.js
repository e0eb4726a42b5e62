// The timeline's filters. They outlast a reload or a change of language, but not the file.

import { state } from "./state.js";
import { isTopic } from "./topic.js";

export const NO_FILTERS = { query: "", topic: null, status: null, since: null, until: null, period: null };
const DEFAULTS = { ...NO_FILTERS, meaning: false, step: null, chart: "counts", offset: 0 };

export function currentFilters() {
  const saved = JSON.parse(sessionStorage.filters ?? "{}");
  const filters = { ...DEFAULTS, ...(saved.file === state.file.id && saved.filters) };
  const isGone = isTopic(filters.topic) && !state.topics.some(({ key }) => key === filters.topic);
  return isGone ? { ...filters, topic: null } : filters;
}

export function changeFilters(changed) {
  // A period is known by its place in the chart.
  const isNewChart = ["since", "until", "step"].some((name) => name in changed);
  const filters = { ...currentFilters(), offset: 0, ...(isNewChart && { period: null }), ...changed };
  sessionStorage.filters = JSON.stringify({ file: state.file.id, filters });
}

export function isFiltered(filters = currentFilters()) {
  return Object.entries(NO_FILTERS).some(([name, none]) => filters[name] !== none);
}
