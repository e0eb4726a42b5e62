// One post at a time, the most useful first, each settled with one key.

import { button, el, fill, latestOnly, postText } from "./dom.js";
import { words } from "./language.js";
import { postDetails } from "./post.js";
import { qualityPanel, retrain } from "./quality.js";
import { post as request } from "./requests.js";
import { change, state, undo } from "./state.js";
import { askForTopicName, topicLabel, topicPicker } from "./topic.js";
import { whyView } from "./why.js";

export function reviewView() {
  let skipped = [];
  // The post on show stays there until this tab acts on it, whatever other tabs or a retraining do.
  let current = null;
  let suggestion = null;
  let picker = null;
  let turn = Promise.resolve();

  const card = el("section.card.stack.current", { tabIndex: -1, "aria-live": "polite" });
  // The second half of a double click would settle a post that nobody has read.
  card.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
  const next = el("section.stack.up-next");
  const panel = el("aside.card.stack.quality");
  const update = latestOnly(load, draw);

  async function load() {
    const queue = await request("queue", { skipped });
    const post = current ?? queue[0] ?? null;
    const why = post && (await request("why", { text: post.text }));
    return { post, why, later: queue.filter(({ row }) => row !== post.row).slice(0, 4) };
  }

  function draw({ post, why, later }) {
    [current, suggestion] = [post, why?.predicted ?? null];
    picker = post && topicPicker(suggestion, label);
    fill(card, post ? question(post, why) : finished(), actions());
    const rows = later.map((post) => el("li", {}, topicLabel(post.topic), postText(post.text)));
    fill(next, rows.length > 0 && [el("h2", {}, words.upNext), el("ol", {}, rows)]);
    fill(panel, qualityPanel());
  }

  function question(post, why) {
    const heading = el("h3", {}, words.chooseTopic);
    return [
      el("div.row", {}, postDetails(post)),
      whyView(why),
      el("div.stack.correct", {}, heading, picker.element),
    ];
  }

  function finished() {
    const again = () => {
      skipped = [];
      return update();
    };
    return el(
      "div.empty",
      {},
      el("p", {}, words.reviewDone),
      skipped.length > 0 && button("", { onclick: again }, words.showSkipped),
    );
  }

  function actions() {
    const action = (selector, shortcut, text, isPossible) =>
      button(
        selector,
        { onclick: shortcuts[shortcut], disabled: !isPossible },
        text,
        el("kbd", {}, shortcut),
      );
    return el(
      "div.row.actions",
      {},
      action(".primary", "Enter", words.confirm, suggestion !== null),
      action("", "S", words.skip, current),
      action("", "Z", words.undo, state.can_undo),
      action("", "N", words.addTopic, true),
    );
  }

  /** Quick keys wait for one another, so each acts on its own post. A failed step keeps the post on show. */
  function step(act) {
    const done = turn.then(async () => {
      // Otherwise Enter would press the last button clicked, not confirm the next post.
      card.focus({ preventScroll: true });
      await act(current);
      current = null;
      await update();
    });
    turn = done.catch(() => {});
    return done;
  }

  function label(topic) {
    return step((post) => post && change("label", { text: post.text, topic }));
  }

  const shortcuts = {
    Enter: () => step((post) => suggestion && change("label", { text: post.text, topic: suggestion })),
    S: () => step((post) => post && skipped.push(post.row)),
    Z: () => step(undo),
    N: () => askForTopicName(),
    "Shift+R": retrain,
  };
  return {
    element: el("div.with-panel", {}, el("div.stack", {}, card, next), panel),
    update,
    actionFor: (shortcut) => shortcuts[shortcut] ?? picker?.actionFor(shortcut),
  };
}
