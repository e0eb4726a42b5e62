// The briefing: what happened in the file. Choosing a story selects its posts.

import { button, el, fill, latestOnly, svg } from "./dom.js";
import { changeFilters, NO_FILTERS } from "./filters.js";
import { language, say, words } from "./language.js";
import { get } from "./requests.js";
import { sourceBar } from "./source.js";
import { state } from "./state.js";
import { postText } from "./text.js";
import { askToAddFromSelection } from "./topic-dialogs.js";
import { isTopic, topicColour, topicLabel } from "./topic.js";

const STORIES_AT_A_TIME = 20;

export function storiesView() {
  let limit = STORIES_AT_A_TIME;
  let chosen = null;
  const briefing = el("div.stack.briefing", {}, el("p.empty", { ariaBusy: "true" }, words.finding_stories));
  const update = latestOnly(
    () =>
      get("stories", { limit }).catch(({ message }) => ({ notes: [{ [language]: message }], sections: [] })),
    draw,
  );

  function draw({ notes, sections, ...axis }) {
    const section = ({ heading, about, stories, more }) => [
      el("div", {}, el("h2", {}, heading[language]), el("p.quiet", {}, about[language])),
      el(
        "ol.card.stories",
        {},
        stories.map((story) => storyCard(story, axis)),
      ),
      more > 0 && button("", { onclick: showMore }, say("more_stories", { count: more })),
    ];
    const everyPost = sections.length === 0 && el("a", { href: "#timeline" }, words.see_by_topic);
    fill(
      briefing,
      el("div", {}, ...notes.map((note) => el("p.quiet", {}, note[language]))),
      sections.map(section),
      everyPost,
    );
    // Coming back from a story's posts, the reader goes on from that story.
    if (briefing.isConnected && chosen !== null) {
      briefing.querySelector(`[data-id="story ${CSS.escape(chosen)}"]`)?.focus();
      chosen = null;
    }
  }

  function showMore() {
    limit += STORIES_AT_A_TIME;
    return update();
  }

  function storyCard({ id, headline, posts, details, topic, words: telling, counts }, { step, periods }) {
    const filters = { ...NO_FILTERS, story: id, step };
    const choose = () => {
      changeFilters(filters);
      [chosen, location.hash] = [id, "timeline"];
    };
    const makeTopic = () => askToAddFromSelection(telling.slice(0, 2).join(" "), posts, filters);
    return el(
      "li.story",
      { "--colour": isTopic(topic) ? topicColour(topic) : "var(--quiet)" },
      button(".headline", { onclick: choose, "data-id": `story ${id}` }, postText(headline)),
      periods > 1 && course(counts, periods),
      el(
        "p.row.quiet.details",
        {},
        details.map((detail) => el("span", {}, detail[language])),
      ),
      el(
        "div.row.quiet",
        {},
        isTopic(topic) && topicLabel(topic),
        el(
          "span.row.telling.grow",
          {},
          telling.map((word) => el("bdi.share", {}, word)),
        ),
        button(".link", { onclick: makeTopic, "data-id": `make ${id}` }, words.make_topic),
      ),
    );
  }

  return {
    element: el("div.stack", {}, sourceBar(state.file), briefing),
    // The first briefing of a large file takes a while, and nothing else should wait for it.
    update: () => void update(),
    actionFor() {},
  };
}

/** A story's posts over the whole time of the file. */
function course(counts, periods) {
  const peak = Math.max(...counts.map(([, count]) => count));
  const bar = ([period, count]) =>
    svg("rect", { x: period + 0.1, y: 1 - count / peak, width: 0.8, height: count / peak });
  const frame = { viewBox: `0 0 ${periods} 1`, preserveAspectRatio: "none", "aria-hidden": true };
  return svg("svg", frame, counts.map(bar));
}
