// One post in the timeline, closed or opened to its reasons.

import { button, el } from "./dom.js";
import { date, list, probability, words } from "./language.js";
import { postText } from "./text.js";
import { topicLabel } from "./topic.js";
import { statusBadge } from "./why.js";

export function postDetails(post) {
  return [
    post.file_labels &&
      el("span.quiet.file-label", {}, `${words.file_label}: ${list(post.file_labels) || words.no_topic}`),
    post.date && el("time.quiet", { dateTime: post.date }, date(post.date)),
  ];
}

export function postCard(post, toggle, opened) {
  const hasConfidence = post.status === "sure" || post.status === "unsure";
  const whyButton = { "aria-expanded": Boolean(opened), "data-id": `post ${post.row}` };
  const spans = post.matches.map(([start, end]) => ({ start, end }));
  const heading = el(
    "div.row.heading",
    {},
    post.topics.map(topicLabel),
    ["unsure", "reviewed"].includes(post.status) && statusBadge(post.status),
    hasConfidence && el("span.quiet.confidence", {}, probability(post.confidence)),
    el("span.grow"),
    postDetails(post),
    button(".link.toggle", whyButton, opened ? words.close : words.why),
  );
  const text = post.text.trim()
    ? postText(post.text, spans, (piece) => el("mark", {}, piece))
    : el("p.quiet", {}, words.empty_post);

  function onclick({ target }) {
    const isSelecting = !target.closest("button") && !getSelection().isCollapsed;
    if (!isSelecting && (!opened || heading.contains(target))) toggle();
  }

  return el(
    opened ? "li.post.opened" : "li.post",
    { onclick, "data-row": post.row },
    heading,
    opened || text,
  );
}
