// The dialogs that rename, merge, move and forget. They are not modal, so that the stop button always works.

import { get, lessonFile, play, post } from "./api.js";
import { $, button, h, label, tell, telling } from "./dom.js";

export async function change(path, body) {
  const { summary } = await post(path, body);
  tell(`${path === "undo" ? "undone: " : ""}${summary}.`);
}

// `actions` maps a button's text to its job. The first is what Enter does.
function open(title, fields, actions) {
  const [dialog, problem] = [$("dialog"), h("p", { class: "quiet", role: "alert" })];
  const submit = async (event) => {
    event.preventDefault();
    try {
      await actions[event.submitter.textContent]();
      if (event.target.isConnected) dialog.close(); // unless another has been opened meanwhile
    } catch (error) {
      problem.textContent = error.message;
    }
  };
  const buttons = Object.keys(actions).map((text) => h("button", { class: text.startsWith("Forget") ? "danger" : "primary" }, text));
  const cancel = button("Cancel", () => dialog.close());
  dialog.replaceChildren(h("form", { onsubmit: submit }, h("h2", {}, title), fields, problem, h("div", { class: "row" }, buttons, cancel)));
  dialog.close();
  dialog.show();
}

const wordChoice = (words, extra = []) =>
  h("select", { "aria-label": "Word" }, words.map((word) => h("option", { value: word.id }, label(word))), extra);

function purgeChoice() {
  const box = h("input", { type: "checkbox" });
  return [box, h("label", {}, box, " Erase it from the disk and every snapshot. This cannot be undone.")];
}

export function rename(word) {
  const name = h("input", { value: word.name ?? "", dir: "auto", "aria-label": "New name" });
  open(`Rename ${label(word)}`, [name], { Rename: () => change("rename", { word: word.id, new_name: name.value }) });
  name.select();
}

export function merge(word, words) {
  const into = wordChoice(words.filter((other) => other !== word));
  open(`Merge ${label(word)} into`, [into], { Merge: () => change("merge", { word: word.id, into_word: +into.value }) });
}

export function forget(word) {
  const [purge, row] = purgeChoice();
  open(`Forget ${label(word)}?`, [row], { Forget: () => change("forget", { word: word.id, purge: purge.checked }) });
}

export const lesson = (id, word, words) =>
  telling(async () => {
    const { recorded, taught_at: taughtAt } = await get(`lessons/${id}`);
    const to = wordChoice(words.filter((other) => other !== word), h("option", { value: "" }, "A new word"));
    const [purge, row] = purgeChoice();
    const when = h("span", { class: "quiet" }, new Date(1000 * taughtAt).toLocaleString());
    const about = h("div", { class: "row" }, recorded && button("▶ Play", () => play(id), { class: "small" }), when);
    open(`Lesson ${id} of ${label(word)}`, [h("img", { src: lessonFile(id, "picture"), alt: "" }), about, to, row], {
      "Move there": () => change("move", to.value ? { lesson: id, word: +to.value } : { lesson: id, new_word: true }),
      "Forget it": () => change("forget", { lesson: id, purge: purge.checked }),
    });
  });
