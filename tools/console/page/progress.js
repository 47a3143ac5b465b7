// What to teach next, and the learning curve. Neither claims more than the lessons show.

import { count, h, percent, svg } from "./dom.js";

const FEWEST_TRIED = 10; // with fewer, one lesson moves a score by over ten points

export function advice(review, named) {
  if (!review) return [h("li", { class: "quiet" }, "Checking the lessons…")];
  const why = ({ reason, other }) =>
    ({
      one_lesson: ["it has one lesson. Show another, or this one from another side."],
      missed: ["some of its lessons are unlike the rest. Show more like them."],
      confused: ["it is taken for ", named(other), ". Show more of both."],
    })[reason];
  if (review.teach_next.length) return review.teach_next.map((each) => h("li", {}, h("strong", {}, named(each.word)), ": ", why(each)));
  const total = (of) => review.words.reduce((sum, word) => sum + of(word), 0);
  const [tried, missed, untried] = [total((word) => word.tried), total((word) => word.missed.length), total((word) => !word.tried)];
  const rest = untried ? ` ${count(untried, "word")} could not be checked.` : "";
  const verdict = tried < FEWEST_TRIED ? "That is too few to judge by." : "No word stands out as weak.";
  return [h("li", {}, `Left out in turn, ${tried - missed} of ${count(tried, "lesson")} were named right. ${verdict}${rest}`)];
}

export function curve(review) {
  const sound = review?.curve.filter((point) => point.tried >= FEWEST_TRIED) ?? [];
  if (sound.length < 2) return h("p", { class: "quiet" }, `Too few lessons yet. Each point needs ${FEWEST_TRIED} later lessons to be tested on.`);
  const [left, right, top, bottom] = [44, 390, 10, 84];
  const y = (share) => bottom - share * (bottom - top);
  const points = sound.map((point, index) => [left + 20 + (index * (right - left - 40)) / (sound.length - 1), y(point.score)]);
  const told = sound.map((point) => `${percent(point.score)} of ${point.tried} after ${count(point.lessons_per_word, "lesson")}`).join(", ");
  const text = (x, height, anchor, content) => svg("text", { x, y: height, "text-anchor": anchor }, content);
  return svg("svg", { viewBox: "0 0 400 118", role: "img", "aria-label": told },
    [0, 0.5, 1].flatMap((share) => [svg("line", { x1: left, x2: right, y1: y(share), y2: y(share) }), text(left - 6, y(share) + 4, "end", percent(share))]),
    svg("polyline", { points: points.join(" ") }),
    points.flatMap(([cx, cy], index) => [svg("circle", { cx, cy, r: 4 }), text(cx, bottom + 15, "middle", `${sound[index].lessons_per_word} (${sound[index].tried})`)]),
    text((left + right) / 2, 115, "middle", "named right, by lessons per word (and lessons tested)"));
}
