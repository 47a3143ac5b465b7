// What has been learned, how well, and what to teach next.

import { coalesced, get, lessonFile, play, post } from "./api.js";
import { $, button, count, h, label, percent, redraw, svg, tell, telling } from "./dom.js";
import * as mending from "./mending.js";

const PAGE = 48;
const PICTURES = 8;
let words = [];
let review = { words: [], teach_next: [], curve: [], score: null };
let shown = PAGE;
const opened = new Set(); // words whose lessons are all shown

const named = (id) => h("bdi", {}, label(words.find((word) => word.id === id) ?? { id }));

const refreshReview = coalesced(async () => {
  review = await get("review");
  draw();
});

export const refresh = coalesced(async () => {
  ({ words } = await get("words"));
  draw();
  refreshReview();
});

function draw() {
  const wanted = $("filter").value.trim().toLowerCase();
  const fitting = words.filter((word) => [label(word), ...word.aliases].join("\n").toLowerCase().includes(wanted));
  const records = new Map(review.words.map((record) => [record.word, record]));
  const cards = fitting.toReversed().slice(0, shown).map((word) => card(word, records.get(word.id)));
  const none = h("p", { class: "quiet" }, words.length ? "No word fits the filter." : "What you teach will appear here.");
  redraw($("words"), cards.length ? cards : [none]);
  $("known").textContent = words.length ? `Vocabulary: ${count(words.length, "word")}` : "Vocabulary";
  $("more").hidden = fitting.length <= shown;
  $("progress").hidden = !words.length;
  $("advice").replaceChildren(...(review.teach_next.length ? review.teach_next.map(advice) : [h("li", {}, "Every word is well known.")]));
  $("curve").replaceChildren(review.curve.length ? curve() : h("p", { class: "quiet" }, "It begins with a word's second lesson."));
}

function card(word, record) {
  const small = (text, job, more) => button(text, job, { class: "small", "data-key": `${text} ${word.id}`, ...more });
  const picture = (id) =>
    button(h("img", { src: lessonFile(id, "picture"), alt: `Lesson ${id}`, loading: "lazy" }), mending.lesson(id, word, words), {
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
    word.aliases.length > 0 && h("p", { class: "quiet" }, `Also: ${word.aliases.join(", ")}`),
    h("div", { class: "row" }, lessons.map(picture), hidden > 0 && small(`+${hidden}`, () => (opened.add(word.id), draw()))),
    h("div", { class: "row quiet" }, score),
    record?.confused_with.map((rival) => h("p", { class: "quiet" }, "Taken for ", named(rival.word), `, ${count(rival.times, "time")}`)),
    h("div", { class: "row" },
      small("Rename", () => mending.rename(word)),
      words.length > 1 && small("Merge", () => mending.merge(word, words)),
      small("Forget", () => mending.forget(word))));
}

function advice({ word, reason, other }) {
  const why = {
    one_lesson: ["it has one lesson. Show another, or this one from another side."],
    missed: ["some of its lessons are unlike the rest. Show more like them."],
    confused: ["it is taken for ", named(other), ". Show more of both."],
  };
  return h("li", {}, h("strong", {}, named(word)), ": ", why[reason]);
}

function curve() {
  const [left, right, top, bottom] = [44, 390, 10, 84];
  const y = (share) => bottom - share * (bottom - top);
  const points = review.curve.map((point, index) => [left + 20 + (index * (right - left - 40)) / Math.max(1, review.curve.length - 1), y(point.score)]);
  const told = review.curve.map((point) => `${percent(point.score)} after ${count(point.lessons_per_word, "lesson")}`).join(", ");
  const text = (x, height, anchor, content) => svg("text", { x, y: height, "text-anchor": anchor }, content);
  return svg("svg", { viewBox: "0 0 400 118", role: "img", "aria-label": told },
    [0, 0.5, 1].flatMap((share) => [svg("line", { x1: left, x2: right, y1: y(share), y2: y(share) }), text(left - 6, y(share) + 4, "end", percent(share))]),
    svg("polyline", { points: points.join(" ") }),
    points.flatMap(([cx, cy], index) => [svg("circle", { cx, cy, r: 4 }), text(cx, bottom + 15, "middle", review.curve[index].lessons_per_word)]),
    text((left + right) / 2, 115, "middle", "later lessons named right, by lessons per word"));
}

export function start() {
  $("filter").oninput = draw;
  $("more").onclick = () => ((shown += PAGE), draw());
  $("undo").onclick = telling(() => mending.change("undo"));
  $("import").onclick = () => $("archive").click();
  $("archive").onchange = telling(async ({ target: input }) => {
    tell("Importing.");
    const added = await post("import", input.files[0]).finally(() => (input.value = ""));
    tell(`Imported ${count(added.lessons, "lesson")}; ${added.already_here} were here already.`);
  });
}
