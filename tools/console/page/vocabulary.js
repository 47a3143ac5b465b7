// What has been learned, and how well.

import { coalesced, get, lessonFile, play, post } from "./api.js";
import { alone, tell, telling } from "./bar.js";
import { $, abridged, button, count, h, label, plain, redraw } from "./dom.js";
import * as mending from "./mending.js";
import { advice, curve } from "./progress.js";
import * as spelling from "./spelling.js";
import { update } from "./state.js";
import { find } from "./teaching.js";

const PAGE = 48;
const PICTURES = 8;
let words = [];
let review = null; // while it is out of date
let changes = 0;
let shown = PAGE;
const opened = new Set(); // words whose lessons are all shown

const named = (id) => h("bdi", {}, label(words.find((word) => word.id === id) ?? { id }));

const refreshReview = coalesced(async () => {
  const [asOf, reply] = [changes, await get("review")];
  if (asOf === changes) review = reply;
  draw();
});

const refreshWords = coalesced(async () => {
  const [listing, history] = await Promise.all([get("words"), get("history")]);
  words = listing.words;
  spelling.withdrawIfNamed(words);
  for (const [id, step] of Object.entries(history)) {
    Object.assign($(id), { disabled: !step, title: step?.summary ?? "" });
    $(`${id}-what`).textContent = step ? `${$(id).textContent}: ${abridged(step.summary)}.` : "";
  }
  draw();
  refreshReview();
});

export function refresh() {
  [review, changes] = [null, changes + 1];
  return refreshWords();
}

function draw() {
  const wanted = plain($("filter").value.trim());
  const fitting = words.filter((word) => plain([label(word), ...word.aliases].join("\n")).includes(wanted));
  const records = new Map(review?.words.map((record) => [record.word, record]));
  const cards = fitting.toReversed().slice(0, shown).map((word) => card(word, records.get(word.id)));
  const none = h("p", { class: "quiet" }, words.length ? "No word fits the filter." : "What you teach will appear here.");
  redraw($("words"), cards.length ? cards : [none]);
  $("known").textContent = words.length ? `Vocabulary: ${count(words.length, "word")}` : "Vocabulary";
  $("more").hidden = fitting.length <= shown;
  $("progress").hidden = !words.length;
  $("advice").replaceChildren(...advice(review, named));
  $("curve").replaceChildren(curve(review));
}

function card(word, record) {
  const small = (text, job, more) => button(text, job, { class: "small", "data-key": `${text} ${word.id}`, ...more });
  const picture = (id) =>
    button(h("img", { src: lessonFile(id, "picture"), alt: `Lesson ${id}`, loading: "lazy" }), telling(() => mending.lesson(id, word, words)), {
      class: `lesson${record?.missed.includes(id) ? " missed" : ""}`,
      "data-key": `lesson ${id}`,
    });
  const lessons = opened.has(word.id) ? word.lessons : word.lessons.slice(-PICTURES);
  const hidden = word.lessons.length - lessons.length;
  const score = record?.tried
    ? [h("meter", { value: record.score, low: 0.5, high: 0.79, optimum: 1 }), `${record.tried - record.missed.length} of ${record.tried} known from the others`]
    : [count(word.lessons.length, "lesson")];
  return h("article", { class: "card word" },
    h("div", { class: "row" },
      h("h3", {}, named(word.id)),
      record?.recordings > 0 && small("▶", () => play(word.example), { "aria-label": `Play ${label(word)}` })),
    word.guess && h("div", { class: "row quiet" }, "The spelling is a guess.", small("Accept it", spelling.accepting(word))),
    word.aliases.length > 0 && h("p", { class: "quiet" }, `Also: ${word.aliases.join(", ")}`),
    h("div", { class: "row" }, lessons.map(picture), hidden > 0 && small(`+${hidden}`, () => (opened.add(word.id), draw()))),
    word.counterexamples.length > 0 && h("div", { class: "row quiet" }, "Not", word.counterexamples.map(picture)),
    h("div", { class: "row quiet" }, score),
    record?.confused_with.map((rival) => h("p", { class: "quiet" }, "Taken for ", named(rival.word), `, ${count(rival.times, "time")}`)),
    h("div", { class: "row" },
      small("Find", alone("find", () => find({ word: word.id }))),
      small("Rename", () => mending.rename(word)),
      words.length > 1 && small("Merge", () => mending.merge(word, words)),
      small("Forget", () => mending.forget(word))));
}

export function start() {
  const step = (path, done) =>
    alone("mend", async () => {
      const { summary } = await post(path);
      await refresh(); // so that the button says what it would do next before it can be pressed again
      tell(`${done}: ${summary}`);
    });
  $("filter").oninput = draw;
  $("more").onclick = () => ((shown += PAGE), draw());
  $("undo").onclick = step("undo", "Undone");
  $("redo").onclick = step("redo", "Redone");
  $("forgotten").onclick = telling(mending.forgotten);
  $("import").onclick = () => $("archive").click();
  $("archive").onchange = telling(async ({ target: input }) => {
    update({ importing: {} });
    const added = await post("import", input.files[0]).finally(() => ((input.value = ""), update({ importing: null })));
    tell(`Imported ${count(added.lessons, "lesson")}; ${added.already_here} were here already`);
  });
}
