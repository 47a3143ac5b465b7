// The dialogs that rename, merge, move, forget and erase.

import { get, lessonFile, play, post } from "./api.js";
import { tell } from "./bar.js";
import { open } from "./dialog.js";
import { button, count, h, label, quoted } from "./dom.js";

const change = async (path, body) => tell((await post(path, body)).summary);

const wordChoice = (words, extra = []) =>
  h("select", { "aria-label": "Word" }, words.map((word) => h("option", { value: word.id }, label(word))), extra);

// An erasure is offered only once the dialog has said what it reaches.
async function erasure(which) {
  const { lessons, names, snapshots, damaged } = await post("forget", { ...which, purge: true, preview: true });
  const reached = [
    count(lessons.length, "lesson"),
    ...names.map((name) => `the name ${quoted({ name })}`),
    ...damaged.map((folder) => `the damaged database in ${folder}`),
  ];
  const problem = `This erases ${reached.join(", ")} from the disk and from ${count(snapshots.length, "snapshot")}. It cannot be undone.`;
  return { text: "Erase for good", danger: true, problem, job: () => change("forget", { ...which, purge: true }) };
}

// A dialog of choices, each [label, a function that gives its action, any field of its own]. Enter does the one chosen.
function choose(title, fields, choices, first = -1) {
  const rows = choices.map(([text, action, field], index) => {
    const radio = h("input", { type: "radio", name: "choice" });
    radio.onchange = async () => {
      offer({});
      const chosen = await Promise.resolve(action()).catch((error) => ({ problem: error.message }));
      if (radio.checked) offer(chosen);
    };
    if (field) field.onchange = () => radio.click();
    if (index === first) queueMicrotask(() => radio.click());
    return [h("label", {}, radio, " ", text), field];
  });
  const offer = open(title, [...fields, ...rows.flat()]);
}

const forgetting = (which) => [
  ["Forget it. Undo brings it back.", () => ({ text: "Forget", danger: true, job: () => change("forget", which) })],
  ["Erase it from the disk and every snapshot.", () => erasure(which)],
];

export function rename(word) {
  const name = h("input", { value: word.name ?? word.guess ?? "", dir: "auto", "aria-label": "New name" });
  open(`Rename ${label(word)}`, [name], { text: "Rename", job: () => change("rename", { word: word.id, new_name: name.value }) });
  name.select();
}

export function merge(word, words) {
  const into = wordChoice(words.filter((other) => other !== word));
  open(`Merge ${label(word)} into`, [into], { text: "Merge", job: () => change("merge", { word: word.id, into_word: +into.value }) });
}

export const forget = (word) => choose(`Forget ${label(word)}?`, [], forgetting({ word: word.id }), 0);

export async function lesson(id, word, words) {
  const { recorded, counterexample, taught_at: taughtAt } = await get(`lessons/${id}`);
  const to = wordChoice(words.filter((other) => other !== word), h("option", { value: "" }, "A new word"));
  const job = () => change("move", to.value ? { lesson: id, word: +to.value } : { lesson: id, new_word: true });
  const when = h("span", { class: "quiet" }, new Date(1000 * taughtAt).toLocaleString());
  const about = h("div", { class: "row" }, recorded && button("▶ Play", () => play(id), { class: "small" }), when);
  const moving = counterexample ? [] : [["Move it to", () => ({ text: "Move", job }), to]];
  const title = `Lesson ${id}${counterexample ? ": not" : " of"} ${label(word)}`;
  choose(title, [h("img", { src: lessonFile(id, "picture"), alt: "" }), about], [...moving, ...forgetting({ lesson: id })]);
}

export async function forgotten() {
  const { lessons } = await get("forgotten");
  if (!lessons.length) return tell("No forgotten lesson is still on the disk.");
  const about = h("p", { class: "quiet" }, "Undo or a snapshot could still bring these back. Choose one to erase for good.");
  const choice = ({ id, word, name }) => [`Lesson ${id} of ${label({ id: word, name })}`, () => erasure({ lesson: id })];
  choose("Forgotten lessons", [about], lessons.toReversed().map(choice));
}
