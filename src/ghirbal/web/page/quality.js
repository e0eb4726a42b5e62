// The review's progress, the estimated quality, and retraining.

import { button, el } from "./dom.js";
import { number, percent, words } from "./language.js";
import { worded } from "./messages.js";
import { dismiss, notice, toast } from "./notices.js";
import { change, state } from "./state.js";

export function retrain() {
  return canRetrain() ? change("retrain") : null;
}

/** Say how a retraining is going, or how it ended. */
export function announceTraining(before) {
  const { training, failure, model_id } = state;
  if (training === (before?.training ?? null)) return;
  dismiss("training");
  if (training === "running") notice("training", words.retraining).ariaBusy = "true";
  else if (training !== null) {
    const again = button(".link", { onclick: retrain }, words.retrain);
    const message = [words.training[training], failure && ` ${worded(failure)}`, " ", again];
    notice("training", message, { isError: true });
  } else if (model_id > before.model_id) toast(words.retrained);
}

export function qualityPanel() {
  const tally = (count, label) => el("div", {}, el("b", {}, number(count)), el("span.quiet", {}, label));
  const statuses = state.file?.statuses;
  const isRunning = state.training === "running";
  const retrainButton = {
    onclick: retrain,
    disabled: !canRetrain(),
    "aria-busy": isRunning,
    "data-id": "retrain",
  };
  return [
    statuses &&
      el(
        "div.tallies",
        {},
        tally(statuses.reviewed, words.reviewed),
        tally(statuses.unsure, words.stillUnsure),
      ),
    button(
      ".primary",
      retrainButton,
      isRunning ? words.retraining : [words.retrain, el("kbd", {}, "Shift+R")],
    ),
    state.not_learnt > 0 && !isRunning && el("p.quiet", {}, words.notLearnt(number(state.not_learnt))),
    state.file &&
      el("div.stack.part", {}, el("h2", {}, words.fileAccuracy), fileEstimate(state.file_accuracy)),
    el("div.stack.part", {}, el("h2", {}, words.reviewedAccuracy), reviewedEstimate(state.quality)),
    el(
      "p.quiet.part",
      {},
      state.promised_precision ? words.promise(percent(state.promised_precision)) : words.noPromise,
      ` ${words.savedIn} `,
      el("bdi", {}, state.database),
      ".",
    ),
  ];
}

function canRetrain() {
  return state.not_learnt > 0 && state.training !== "running";
}

function fileEstimate({ posts, accuracy, low, high }) {
  if (accuracy === null)
    return el("p.quiet", {}, words.tooFewRandom(number(posts), number(state.needed.random)));
  return [
    line("div.estimate.now", words.between(percent(low), percent(high)), accuracy),
    el("p.quiet", {}, words.randomNote(number(posts))),
  ];
}

function reviewedEstimate(quality) {
  if (quality?.after == null) {
    const hasEnough = state.labels >= state.needed.labels && state.not_learnt > 0;
    return el(
      "p.quiet",
      {},
      hasEnough ? words.retrainForEstimate : words.tooFewLabels(number(state.needed.labels)),
    );
  }
  return [
    line("div.estimate", words.startingModel, quality.before),
    line("div.estimate", words.lastRetraining, quality.previous),
    line("div.estimate.now", words.nowModel, quality.after),
    el("p.quiet", {}, words.qualityNote(number(quality.labels), percent(Math.max(quality.margin, 0.01)))),
    state.file?.labels > 0 && state.basis === "model" && el("p.quiet", {}, words.seenInTraining),
  ];
}

function line(selector, label, share) {
  if (share == null) return null;
  const meter = el("span.meter", { "--share": share });
  return el(selector, {}, el("span", {}, label), el("span.figure", {}, percent(share)), meter);
}
