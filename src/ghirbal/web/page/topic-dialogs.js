// Adding, renaming, merging and finding topics. Each asks first, so that no stray click changes them.

import { choice, dialog, field } from "./dialogs.js";
import { el, select } from "./dom.js";
import { changeFilters, currentFilters, NO_FILTERS } from "./filters.js";
import { language, number, say, words } from "./language.js";
import { dismiss, notice, whileBusy } from "./notices.js";
import { get } from "./requests.js";
import { change, state } from "./state.js";
import { topicName } from "./topic.js";

const TASKS = ["open", "closed", "opinions"];
const COUNTS = [2, 3, 5, 8, 10, 15, 20, 30];

export function askToAdd() {
  askForName(words.add_topic, "", (name) => change("add", { name }));
}

export function askToRename(key) {
  askForName(words.rename, topicName(key), (name) => change("rename", { key, name }));
}

/** Afterwards the selection is the new topic, since its posts have left those that they had. */
export function askToAddFromSelection(suggestion, count, filters = currentFilters()) {
  const show = (topic) => changeFilters({ ...NO_FILTERS, topic });
  const file = state.file.id;
  const submit = (name) => change("add-from-selection", { name, filters, file }, show);
  const name = suggestion.replace(/["«»|()]|(^|\s)-\S+|\bOR\b/g, " ").replace(/\s+/g, " ");
  askForName(words.make_topic, name.trim(), submit, say("make_topic_hint", { count }));
}

export function askToMerge(key) {
  const others = state.topics.filter((topic) => topic.key !== key);
  const into = select(
    {},
    others.map((topic) => [topic.key, topicName(topic.key)]),
  );
  const content = [field(words.merge_into, into), el("p.quiet", {}, words.merge_hint)];
  const submit = () => change("merge", { key, into: into.value });
  dialog(say("merge_title", { topic: topicName(key) }), content, { action: words.merge, submit });
}

export function askToSplit(key) {
  const count = countList();
  const content = [field(words.how_many, count), el("p.quiet", {}, words.split_hint)];
  const submit = () => lookForTopics("split", { key, count: countIn(count) });
  dialog(say("split_title", { topic: topicName(key) }), content, { action: words.split, submit });
}

export function askToRemove(key) {
  const title = say("remove_title", { topic: topicName(key) });
  dialog(title, el("p.quiet", {}, words.remove_hint), {
    action: words.remove,
    submit: () => change("remove", { key }),
  });
}

export function askToDiscover() {
  const count = countList();
  // The user's own topics are replaced only if they say so.
  const hasOwn = state.has_own_topics;
  const [keep, replace] = [radio({ checked: hasOwn }), radio({ checked: !hasOwn })];
  const content = [
    choice(keep, words.discover_more, words.discover_more_hint),
    choice(replace, words.discover_afresh, state.labels > 0 && words.will_set_aside),
    field(words.how_many, count),
  ];
  const submit = () => lookForTopics("discover", { count: countIn(count), keep: keep.checked });
  dialog(words.discover, content, { action: words.discover, submit });
}

export async function askToTakeFileLabels() {
  const found = await get("file-labels");
  const suitsPresent = found.new_topics.length === 0 && state.basis !== "labels";
  const afresh = radio({ checked: found.must_start_afresh || !suitsPresent });
  const onTop = radio({ checked: !afresh.checked, disabled: found.must_start_afresh });
  const task = select({}, [["", words.automatic], ...TASKS.map((one) => [one, words[`task_${one}`]])]);
  afresh.onchange = onTop.onchange = () => (task.disabled = onTop.checked);
  task.disabled = onTop.checked;
  const overrule = el("input", { type: "checkbox" });
  const content = [
    el("p.quiet", {}, say("file_topics", { count: found.topics.length, names: found.topics.slice(0, 20) })),
    choice(afresh, words.afresh, words.afresh_hint),
    field(words.task, task),
    choice(onTop, words.on_top, words.on_top_hint),
    found.disputed > 0 && choice(overrule, say("overrule", { count: found.disputed })),
  ];
  const submit = () =>
    change("file-labels", { afresh: afresh.checked, overrule: overrule.checked, task: task.value || null });
  dialog(say("import_labels", { count: state.file.labels }), content, { action: words.use_them, submit });
}

export function setAsideHint() {
  return state.labels > 0 && el("p.quiet", {}, words.will_set_aside);
}

async function lookForTopics(path, asked) {
  dismiss("discovery");
  const notes = await whileBusy(words.discovering, () => change(path, asked));
  if (notes.length > 0) notice("discovery", notes.map((note) => note[language]).join(" "), { stays: true });
}

function radio(properties) {
  return el("input", { type: "radio", name: "basis", ...properties });
}

function askForName(title, value, save, hint) {
  const input = el("input", { required: true, pattern: ".*\\S.*", maxLength: 100, dir: "auto", value });
  const content = [field(words.topic_name, input), hint && el("p.quiet", {}, hint)];
  dialog(title, content, { action: words.save, submit: () => save(input.value) });
  input.select();
}

function countList() {
  return select({}, [["", words.automatic], ...COUNTS.map((count) => [count, number(count)])]);
}

function countIn(list) {
  return Number(list.value) || null;
}
