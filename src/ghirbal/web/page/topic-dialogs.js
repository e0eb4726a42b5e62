// Adding, renaming, merging and finding topics. Each step can be undone, so few ask first.

import { choice, dialog, field } from "./dialogs.js";
import { el, select } from "./dom.js";
import { isolated, list, number, words } from "./language.js";
import { toast, whileBusy } from "./notices.js";
import { get } from "./requests.js";
import { change, state } from "./state.js";
import { topicName } from "./topic.js";

const COUNTS = [2, 3, 5, 8, 10, 15, 20, 30];

export function askToAdd() {
  askForName(words.addTopic, "", (name) => change("add", { name }));
}

export function askToRename(key) {
  askForName(words.rename, topicName(key), (name) => change("rename", { key, name }));
}

export function askToAddFromSearch({ query, meaning }, whenSaved) {
  const submit = (name) => change("add-from-search", { name, query, meaning }, whenSaved);
  askForName(words.makeTopic, query.replace(/["«»|]/g, "").trim(), submit, words.makeTopicHint);
}

export function askToMerge(key) {
  const others = state.topics.filter((topic) => topic.key !== key);
  const into = select(
    {},
    others.map((topic) => [topic.key, topicName(topic.key)]),
  );
  const content = [field(words.mergeInto, into), el("p.quiet", {}, words.mergeHint)];
  const submit = () => change("merge", { key, into: into.value });
  dialog(words.mergeTitle(isolated(topicName(key))), content, { action: words.merge, submit });
}

export function askToSplit(key) {
  const count = countList();
  const content = [field(words.howMany, count), el("p.quiet", {}, words.splitHint)];
  const submit = () => whileBusy(words.discovering, () => change("split", { key, count: countIn(count) }));
  dialog(words.splitTitle(isolated(topicName(key))), content, { action: words.split, submit });
}

export function remove(key) {
  const name = isolated(topicName(key));
  return change("remove", { key }, () => toast(words.removed(name)));
}

export function discover(count = null) {
  return whileBusy(words.discovering, () => change("discover", { count }));
}

export function askHowManyToDiscover() {
  const count = countList();
  const content = [field(words.howMany, count), setAsideHint()];
  dialog(words.discover, content, { action: words.discover, submit: () => discover(countIn(count)) });
}

export async function askToTakeFileLabels() {
  const found = await get("file-labels");
  const radio = (properties) => el("input", { type: "radio", name: "basis", ...properties });
  const suitsPresent = found.new_topics.length === 0 && state.basis !== "labels";
  const afresh = radio({ checked: found.must_start_afresh || !suitsPresent });
  const onTop = radio({ checked: !afresh.checked, disabled: found.must_start_afresh });
  const overrule = el("input", { type: "checkbox" });
  const content = [
    el("p.quiet", {}, words.fileTopics(number(found.topics.length), list(found.topics.slice(0, 20)))),
    choice(afresh, words.afresh, words.afreshHint),
    choice(onTop, words.onTop, words.onTopHint),
    found.disputed > 0 && choice(overrule, words.overrule(number(found.disputed))),
  ];
  const submit = () => change("file-labels", { afresh: afresh.checked, overrule: overrule.checked });
  dialog(words.importLabels(number(state.file.labels)), content, { action: words.useThem, submit });
}

export function setAsideHint() {
  return state.labels > 0 && el("p.quiet", {}, words.willSetAside);
}

function askForName(title, value, save, hint) {
  const input = el("input", { required: true, pattern: ".*\\S.*", maxLength: 100, dir: "auto", value });
  const content = [field(words.topicName, input), hint && el("p.quiet", {}, hint)];
  dialog(title, content, { action: words.save, submit: () => save(input.value) });
  input.select();
}

function countList() {
  return select({}, [["", words.automatic], ...COUNTS.map((count) => [count, number(count)])]);
}

function countIn(list) {
  return Number(list.value) || null;
}
