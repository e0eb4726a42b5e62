// The review's progress, the estimated quality, and retraining.

import { button, el } from "./dom.js";
import { number, percent, words } from "./language.js";
import { change, state } from "./state.js";

export function retrain() {
  return state.not_learnt > 0 && !state.retraining ? change("retrain") : null;
}

export function qualityPanel() {
  const tally = (count, label) => el("div", {}, el("b", {}, number(count)), el("span.quiet", {}, label));
  const retrainButton = {
    onclick: retrain,
    disabled: state.retraining || state.not_learnt === 0,
    "aria-busy": state.retraining,
    "data-id": "retrain",
  };
  return [
    el(
      "div.tallies",
      {},
      tally(state.labels, words.reviewed),
      state.file && tally(state.file.statuses.unsure, words.stillUnsure),
    ),
    el("h2", {}, words.quality),
    estimate(state.quality),
    button(
      ".primary",
      retrainButton,
      state.retraining ? words.retraining : [words.retrain, el("kbd", {}, "Shift+R")],
    ),
    state.not_learnt > 0 && el("p.quiet", {}, words.notLearnt(number(state.not_learnt))),
    el(
      "p.quiet.footnote",
      {},
      state.promised_precision ? words.promise(percent(state.promised_precision)) : words.noPromise,
      ` ${words.savedIn} `,
      el("bdi", {}, state.database),
      ".",
    ),
  ];
}

function estimate(quality) {
  if (quality?.after == null) {
    const hasEnough = state.labels >= state.labels_for_estimate && state.not_learnt > 0;
    return el(
      "p.quiet",
      {},
      hasEnough ? words.retrainForEstimate : words.tooFewLabels(number(state.labels_for_estimate)),
    );
  }
  const line = (selector, label, share) =>
    share != null &&
    el(
      selector,
      {},
      el("span", {}, label),
      el("span.figure", {}, percent(share)),
      el("span.meter", { "--share": share }),
    );
  return [
    line("div.estimate", words.startingModel, quality.before),
    line("div.estimate", words.lastRetraining, quality.previous),
    line("div.estimate.now", words.nowModel, quality.after),
    el("p.quiet", {}, words.qualityNote(number(quality.labels), percent(Math.max(quality.margin, 0.01)))),
    state.file?.labels > 0 && el("p.quiet", {}, words.seenInTraining),
  ];
}
