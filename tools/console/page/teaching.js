// Teach, ask, correct and find, and the arm's two errands.

import { base64, get, lessonFile, play, post } from "./api.js";
import { $, button, h, label, percent, tell, telling } from "./dom.js";
import { record } from "./microphone.js";
import * as table from "./table.js";

const way = () => document.querySelector("[name=way]:checked").value;
const quoted = (word) => (word.name ? `“${word.name}”` : label(word));
let asked = null;

// With a microphone, a typed name goes along with the recording.
async function naming(mayListen = true) {
  const name = $("name").value.trim() ? $("name").value : undefined;
  if (way() === "typed") {
    if (name) return { name };
    $("name").focus();
    throw new Error("type the name first, or choose a microphone");
  }
  tell("Say the word.");
  const spoken = way() === "browser" ? { audio: await base64(await record()) } : {};
  return mayListen ? { name, listen: way() === "robot", ...spoken } : spoken;
}

async function learn(path, which) {
  const taught = await post(path, { ...which, ...(await naming()) });
  $("name").value = "";
  tell(`Learned ${taught.new_word ? "something new:" : "another example of"} ${quoted(taught.word)}.`);
  doubt(taught, taught.unsure);
}

function doubt(taught, [other, ...rest]) {
  $("unsure").hidden = !other;
  if (!other) return;
  const same = telling(async () => {
    const changed = taught.new_word
      ? await post("merge", { word: taught.word.id, into_word: other.id })
      : await post("move", { lesson: taught.lesson, word: other.id });
    tell(`${changed.summary}.`);
    doubt(taught, []);
  });
  const different = telling(async () => {
    if (!rest.length) await post("move", { lesson: taught.lesson, word: taught.word.id }); // which settles it
    doubt(taught, rest);
  });
  const yes = button("Same word", same, { class: "primary" });
  $("unsure").replaceChildren(
    h("p", {}, `That sounded like ${quoted(other)}. Same word?`),
    h("div", { class: "row" }, button("▶ Play it", () => play(other.example)), yes, button("Different", different)),
  );
  play(other.example);
  yes.focus();
}

async function ask() {
  asked = await post("ask", table.target());
  const [best] = asked.candidates;
  if (asked.answer) tell(`That is ${quoted(asked.answer)} (${percent(asked.confidence)} sure).`);
  else tell(`I don't know.${best ? ` The nearest is ${quoted(best.word)}.` : ""} Tell me its name.`);
  const { candidates } = await get(`review/objects/${asked.sighting.id}`);
  const picture = (lesson) => h("img", { src: lessonFile(lesson, "picture"), alt: `Lesson ${lesson}` });
  const row = ({ word, score, lessons }) =>
    h("div", { class: "row" }, h("span", {}, h("bdi", {}, label(word)), ` ${percent(score)}`), lessons.map(picture));
  $("reasons").replaceChildren(h("p", { class: "quiet" }, "The lessons behind this answer"), ...candidates.map(row));
  $("reasons").hidden = !candidates.length;
}

function correct() {
  const { object } = table.target();
  const question = asked && (object === undefined || object === asked.sighting.id);
  return learn("correct", question ? { question: asked.question } : { object });
}

async function find() {
  const { word, matches } = await post("find", await naming(false));
  table.lightUp(matches);
  if (!word) tell("I don't know that word.");
  else tell(matches.length ? `There is ${quoted(word)} (${percent(matches[0].confidence)} sure).` : `I don't see ${quoted(word)}.`);
}

async function move(path) {
  const which = table.target();
  const body = which.object === undefined ? await naming(false) : which;
  tell("The arm is moving.");
  const moved = await post(path, body);
  tell(moved.done ? "Done." : `I missed: ${moved.miss}.`, !moved.done);
}

export function start() {
  let busy = false;
  const alone = (job) =>
    telling(async () => {
      if (busy) return;
      busy = $("teaching").ariaBusy = $("unsure").hidden = $("reasons").hidden = true;
      await job().finally(() => (busy = $("teaching").ariaBusy = false));
    });
  $("naming").onsubmit = alone(() => learn("teach", table.target()));
  $("ask").onclick = alone(ask);
  $("correct").onclick = alone(async () => correct());
  $("find").onclick = alone(find);
  $("point").onclick = alone(() => move("point"));
  $("pick").onclick = alone(() => move("pick"));
  $("ways").onchange = () => ($("name").placeholder = way() === "typed" ? "Its name, in any language" : "A typed name too, if you like");
}
