// One post at a time, the most useful first, each settled with one key.

import { button, el, fill, keepingFocus, latestOnly, restFocus, withoutDoubleClicks } from "./dom.js";
import { say, words } from "./language.js";
import { toast } from "./notices.js";
import { afterPicking, topicPicker } from "./picker.js";
import { postDetails } from "./post.js";
import { qualityPanel, retrain } from "./quality.js";
import { get } from "./requests.js";
import { act, change, state } from "./state.js";
import { undo } from "./steps.js";
import { postText } from "./text.js";
import { askToAdd } from "./topic-dialogs.js";
import { isTopic, NO_TOPIC, topicLabel, topicName, UNREAD } from "./topic.js";
import { whyView } from "./why.js";

export function reviewView() {
  // The post on show stays there until this tab acts on it, whatever other tabs or a retraining do.
  let row = null;
  let post = null;
  // Where a post can have several topics, those picked so far.
  let draft = null;

  const card = withoutDoubleClicks(el("section.card.stack.current", { "aria-live": "polite" }));
  const next = el("section.stack.up-next");
  const panel = el("aside.card.stack.quality");
  const picker = topicPicker((key) => step(() => pick(key)));
  const update = latestOnly(load, draw);

  async function load() {
    if (state.awaits_topics) return { later: [] };
    const { posts, skipped } = await get("queue", { current: row });
    return { first: posts[0] && (await get("post", { row: posts[0].row })), later: posts.slice(1), skipped };
  }

  function draw({ first, later, skipped }) {
    [post, row] = [first ?? null, first?.row ?? null];
    // Another tab may have merged or removed a topic that is ticked here.
    draft &&= post && draft.filter((key) => state.topics.some((topic) => topic.key === key));
    if (post) showChoice();
    fill(card, post ? question() : finished(skipped), actions());
    const rows = later.map(({ topics, text }) => el("li", {}, topicLabel(topics[0]), postText(text)));
    fill(next, rows.length > 0 && [el("h2", {}, words.up_next), el("ol", {}, rows)]);
    fill(panel, qualityPanel());
  }

  function showChoice() {
    picker.show(draft === null ? post.topics : draft.length > 0 ? draft : [NO_TOPIC]);
  }

  function question() {
    const isTaken = post.status === "reviewed";
    return [
      el("div.row", {}, postDetails(post)),
      whyView(post.why),
      isTaken && el("p.caution", {}, say("already_reviewed", { topics: post.topics.map(topicName) })),
      el(
        "div.stack.correct",
        {},
        el("h3", {}, state.several ? words.choose_topics : words.choose_topic),
        picker.element,
      ),
    ];
  }

  function finished(skipped) {
    const again = skipped > 0 && button("", { onclick: () => change("skip") }, words.show_skipped);
    return el(
      "div.empty",
      {},
      el("p", {}, state.awaits_topics ? words.awaits_topics : words.review_done),
      again,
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
      action(".primary", "Enter", words.confirm, post && (state.several || post.topics[0] !== UNREAD)),
      action("", "S", words.skip, post),
      action("", "Z", words.undo, state.can_undo),
      action(".link", "N", words.add_topic, true),
    );
  }

  function step(action) {
    // Otherwise Enter would press the last button clicked, not confirm the next post.
    restFocus();
    return act(() => post && action());
  }

  function goTo(nextRow) {
    [row, draft] = [nextRow, null];
    scrollTo(0, 0);
  }

  function pick(key) {
    const topics = afterPicking(key, draft ?? post.topics);
    if (!state.several || key === NO_TOPIC)
      return change("label", { text: post.text, topics }, () => goTo(null));
    draft = topics;
    keepingFocus(showChoice);
  }

  function confirm() {
    const { text, topics } = post;
    if (draft !== null) return change("label", { text, topics: draft }, () => goTo(null));
    if (topics[0] === UNREAD) return;
    return change("confirm", { text, topics: topics.filter(isTopic) }, (isNew) => {
      if (!isNew) toast(words.correction_stands);
      goTo(null);
    });
  }

  const shortcuts = {
    Enter: () => step(confirm),
    S: () => step(() => change("skip", { text: post.text }, () => goTo(null))),
    Z: () => (restFocus(), act(() => undo(null, goTo))),
    N: askToAdd,
    "Shift+R": () => act(retrain),
  };
  return {
    element: el("div.with-panel", {}, el("div.stack", {}, card, next), panel),
    update,
    // The post last on show may have been settled in another view since.
    leave: () => goTo(null),
    actionFor: (shortcut) => shortcuts[shortcut] ?? picker.actionFor(shortcut),
  };
}
