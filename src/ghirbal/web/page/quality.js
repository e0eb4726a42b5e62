// The review's progress, the estimated quality, and retraining.

import { button, el } from "./dom.js";
import { language, number, percent, say, words } from "./language.js";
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
    const message = [words[`training_${training}`], failure && ` ${failure[language]}`, " ", again];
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
        tally(statuses.unsure, words.still_unsure),
      ),
    button(
      ".primary",
      retrainButton,
      isRunning ? words.retraining : [words.retrain, el("kbd", {}, "Shift+R")],
    ),
    state.not_learnt > 0 && !isRunning && el("p.quiet", {}, say("not_learnt", { count: state.not_learnt })),
    state.file &&
      el("div.stack.part", {}, el("h2", {}, words.file_accuracy), fileEstimate(state.file_accuracy)),
    el("div.stack.part", {}, el("h2", {}, words.reviewed_accuracy), reviewedEstimate(state.quality)),
    el(
      "p.quiet.part",
      {},
      state.promised_precision
        ? say("promise", { share: percent(state.promised_precision) })
        : words.no_promise,
      ` ${words.saved_in} `,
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
    return el("p.quiet", {}, say("too_few_random", { done: posts, needed: state.needed.random }));
  return [
    line("div.estimate.now", say("between", { low: percent(low), high: percent(high) }), accuracy),
    el("p.quiet", {}, say("random_note", { count: posts })),
  ];
}

function reviewedEstimate(quality) {
  if (quality?.after == null) {
    const hasEnough = state.labels >= state.needed.labels && state.not_learnt > 0;
    return el(
      "p.quiet",
      {},
      hasEnough ? words.retrain_for_estimate : say("too_few_labels", { count: state.needed.labels }),
    );
  }
  return [
    line("div.estimate", words.starting_model, quality.before),
    line("div.estimate", words.last_retraining, quality.previous),
    line("div.estimate.now", words.now_model, quality.after),
    el(
      "p.quiet",
      {},
      say("quality_note", { count: quality.labels, margin: percent(Math.max(quality.margin, 0.01)) }),
    ),
    state.file?.labels > 0 && state.basis === "model" && el("p.quiet", {}, words.seen_in_training),
  ];
}

function line(selector, label, share) {
  if (share == null) return null;
  const meter = el("span.meter", { "--share": share });
  return el(selector, {}, el("span", {}, label), el("span.figure", {}, percent(share)), meter);
}
