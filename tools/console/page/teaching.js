// Teach, ask, correct and find.

import { base64, get, lessonFile, play, post } from "./api.js";
import { alone, dismiss, question, tell } from "./bar.js";
import { $, button, h, label, quoted, sureness } from "./dom.js";
import { record } from "./microphone.js";
import * as picture from "./picture.js";
import { choose, chosen, confirmed, guess, release, scene } from "./scene.js";
import * as spelling from "./spelling.js";
import { device, state, update } from "./state.js";
import * as webcam from "./webcam.js";

const THUMBNAIL_PX = 64;

const way = () => document.querySelector("[name=way]:checked").value;
export const typedName = () => ($("name").value.trim() ? $("name").value : undefined);
let asked = null; // the last question, with a picture of its thing

export function draw() {
  const thing = chosen();
  const known = thing?.answer && `I think: ${label(thing.answer)} ${sureness(thing.confidence)}`;
  const unknown = thing?.answer === null ? "Something I don't know" : "This one";
  $("chosen").textContent = thing ? known || unknown : "Click a thing";
  $("deny").hidden = !known;
}

// With a microphone, a lesson's typed name goes along with the recording. A search needs only one of the two.
export async function naming(signal, teaching = false) {
  const name = typedName();
  if (name && (way() === "typed" || !teaching)) return { name };
  if (way() === "typed") {
    $("name").focus();
    throw new Error(state.doing.kind === "arm" ? "click the thing first, or give its name" : "type the name first, or choose to say it");
  }
  if (way() === "robot") update({ doing: { ...state.doing, listens: true } });
  const spoken = way() === "browser" ? { audio: await base64(await record(signal)) } : {};
  return teaching ? { name, listen: way() === "robot", ...spoken } : spoken;
}

function learned(text) {
  $("reasons").hidden = true;
  asked = null;
  release();
  tell(text);
}

async function learn(path, which, signal) {
  const taught = await post(path, { ...which, ...(await naming(signal, true)) }, signal);
  $("name").value = "";
  learned(`Learned ${taught.new_word ? "something new:" : "another example of"} ${quoted(taught.word)}`);
  doubt(taught, taught.unsure);
}

function doubt(taught, [other, ...rest]) {
  if (!other) return spelling.offer(taught);
  const same = alone("mend", async () => {
    const changed = taught.new_word
      ? await post("merge", { word: taught.word.id, into_word: other.id })
      : await post("move", { lesson: taught.lesson, word: other.id });
    tell(changed.summary);
  });
  const different = alone("mend", async () => {
    if (!rest.length) await post("move", { lesson: taught.lesson, word: taught.word.id }); // which settles it
    doubt(taught, rest);
  });
  const again = button("▶ Play it", () => play(other.example));
  question(`That sounded like ${quoted(other)}. Same word?`, { "Same word": same, Different: different }, again)[0].focus();
  play(other.example);
}

async function teach(signal) {
  const seen = !scene.outlining;
  const picked = await confirmed();
  const { thing, plain } = picked ? { thing: picked, plain: seen } : await guess();
  if (plain) return learn("teach", { object: thing.id }, signal);
  const answers = { "Teach this one": alone("teach", teach), Cancel: () => (dismiss(), release()) };
  question("Do you mean the thing that is now outlined?", answers)[0].focus();
}

async function ask() {
  const thing = (await confirmed()) ?? (await guess()).thing;
  const [across, down] = thing.box.slice(2).map((side) => Math.ceil((THUMBNAIL_PX * side) / Math.max(...thing.box.slice(2))));
  const thumbnail = picture.crop(thing.box, across, down);
  asked = { ...(await post("ask", { object: thing.id })), thumbnail };
  const { answer, confidence, close, candidates: [best] } = asked;
  if (answer) tell(`That is ${quoted(answer)} (${sureness(confidence)} sure)`);
  else if (close.length) tell(`I can't tell whether that is ${close.map(quoted).join(" or ")}`);
  else tell(`I don't know.${best ? ` The nearest is ${quoted(best.word)}.` : ""} Tell me its name.`);
  if (answer && !answer.name && device("speaker").state !== "ready") play(answer.example);

  const { candidates } = await get(`review/objects/${thing.id}`);
  const image = (lesson) => h("img", { src: lessonFile(lesson, "picture"), alt: `Lesson ${lesson}` });
  const row = ({ word, score, lessons }) =>
    h("div", { class: "row" }, h("span", {}, h("bdi", {}, label(word)), ` ${sureness(score)}`), lessons.map(image));
  $("reasons").replaceChildren(h("p", { class: "quiet" }, "The lessons behind the last answer"), ...candidates.map(row));
  $("reasons").hidden = !candidates.length;
}

async function correct(signal) {
  const thing = await confirmed();
  if (thing) return learn("correct", thing.id === asked?.sighting.id ? { question: asked.question } : { object: thing.id }, signal);
  if (!asked) throw new Error("click the thing that I got wrong first");
  const which = { question: asked.question };
  const answers = { "Correct that one": alone("teach", (signal) => learn("correct", which, signal)), Cancel: dismiss };
  const said = asked.answer ? `I called this ${quoted(asked.answer)}` : "I did not know this";
  question(`Nothing is chosen. ${said} when you last asked.`, answers, asked.thumbnail);
}

async function deny() {
  const word = chosen()?.answer;
  const thing = await confirmed();
  if (!thing || !word) throw new Error("click the thing that I got wrong first");
  await post("teach", { object: thing.id, word: word.id, no: true });
  learned(`Learned that it is not ${quoted(word)}`);
}

export async function find(named, signal) {
  release();
  const snapshot = picture.snapshot();
  const { word, matches } = await picture.postLive("find", named, signal);
  if (word && named.name) $("name").value = ""; // or it would go along with the next lesson
  lightUp({ word, matches }, snapshot);
}

export function lightUp({ word, matches }, snapshot) {
  const found = matches.map((match) => ({ ...match, answer: word }));
  choose(webcam.isOn() ? null : found[0], found, snapshot);
  if (found.length) $("view").scrollIntoView({ block: "nearest" });
  if (!word) tell("I don't know that word.");
  else tell(found.length ? `There is ${quoted(word)} (${sureness(found[0].confidence)} sure)` : `I don't see ${quoted(word)}`);
}

export function start() {
  $("naming").onsubmit = alone("teach", teach);
  $("ask").onclick = alone("ask", ask);
  $("correct").onclick = alone("teach", correct);
  $("deny").onclick = alone("teach", deny);
  $("find").onclick = alone("find", async (signal) => find(await naming(signal), signal));
  $("ways").onchange = () => ($("name").placeholder = way() === "typed" ? "Its name, in any language" : "Press Teach, then say it");
}
