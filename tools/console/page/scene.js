// The things in view, and which one is chosen. A choice counts only while the picture still shows it.

import { coalesced, post } from "./api.js";
import * as picture from "./picture.js";
import * as webcam from "./webcam.js";

const SAME_PLACE_PX = 12;

export const scene = {
  things: [], // from the last look
  blind: null, // why there was none
  found: [], // by the last search, each with `isThere`
  outlining: false,
  onChange: () => {},
};
let choice = null; // {thing, prompt, isThere, others, hidden}. One that was made from a label has no prompt
let choosing = Promise.resolve();
let turn = 0;
const askedAbout = []; // the ids of outlines, until each question has come back as an event

export const samePlace = (one, other) => one.box.every((value, index) => Math.abs(value - other.box[index]) < SAME_PLACE_PX);
export const prompt = () => choice?.prompt;

// A thing keeps its id only while its pixels stay the same, so a label's choice follows its place.
export function chosen() {
  if (!choice || choice.hidden) return null;
  return choice.prompt ? choice.thing : (inView().find((thing) => samePlace(thing, choice.thing)) ?? choice.thing);
}

// `snapshot` is the picture from before the robot was asked, as the thing may have been swapped while it thought.
function set(thing, prompt, snapshot) {
  choice = thing && { thing, prompt, isThere: picture.remember(thing.box, snapshot), others: scene.things };
  scene.onChange();
}

export function choose(thing, found = [], snapshot = undefined) {
  turn++;
  scene.found = found.map((match) => ({ ...match, isThere: picture.remember(match.box, snapshot) }));
  scene.outlining = false;
  set(thing ?? null, null, snapshot);
}

// A search looks harder than a look does, so it may add to the things.
export function inView() {
  const missed = (match) => match.isThere() && !scene.things.some((thing) => samePlace(thing, match) && thing.answer);
  const more = scene.found.filter(missed);
  return [...scene.things.filter((thing) => !more.some((match) => samePlace(thing, match))), ...more];
}

// Back to the live picture, with nothing chosen. Says whether that changed anything.
export function release() {
  const held = choice !== null || picture.isPaused();
  picture.resume();
  choose(null);
  return held;
}

// Outlines what a click or a box means. A thing in the hand never keeps still, so the browser's camera pauses for it.
export function outline(prompt, mending = false) {
  if (!mending) choose(null);
  if (webcam.isOn()) picture.pause();
  const [own, snapshot] = [++turn, picture.snapshot()];
  scene.outlining = true;
  const job = async () => {
    const outlined = post("outline", { ...prompt, image: await picture.stillImage() });
    const { sighting } = await outlined.finally(() => own === turn && (scene.outlining = false));
    if (own !== turn) return;
    set(sighting, prompt, snapshot);
    check();
    askedAbout.push(sighting.id);
    const { answer, confidence } = await post("ask", { object: sighting.id });
    if (own === turn && choice) Object.assign(choice.thing, { answer, confidence });
    scene.onChange();
  };
  return (choosing = job());
}

export function isOwnQuestion({ sighting }) {
  const index = askedAbout.indexOf(sighting.id);
  if (index >= 0) askedAbout.splice(index, 1);
  return index >= 0;
}

export const look = coalesced(async () => {
  if (picture.isPaused()) return;
  const looked = await picture.postLive("look").catch((error) => ({ objects: [], error }));
  if (picture.isPaused()) return;
  [scene.things, scene.blind] = [looked.objects, looked.error ?? null];
  check();
  scene.onChange();
});

// A hand may only be passing, so a choice comes back with its pixels.
export function check() {
  if (!choice || picture.isPaused()) return;
  const listed = choice.prompt || inView().some((thing) => samePlace(thing, choice.thing));
  const hidden = !listed || !choice.isThere();
  if (hidden === Boolean(choice.hidden)) return;
  choice.hidden = hidden;
  scene.onChange();
}

// The chosen thing, once any outline has come and a new frame has shown that it is still there.
export async function confirmed() {
  await choosing.catch(() => {});
  if (choice && !choice.prompt) await look(); // its label may have been older than the picture
  await picture.next().catch(() => {});
  check();
  return chosen();
}

// With nothing chosen, the robot's guess is shown. It is `plain` if it is the only thing, or has just replaced the choice.
export async function guess() {
  if (webcam.isOn() || picture.isPaused()) throw new Error("click the thing first, or drag a box round it");
  const before = choice?.others;
  await look();
  const { sighting } = await post("outline");
  const thing = scene.things.find((other) => samePlace(other, sighting)) ?? sighting;
  const plain = scene.things.length === 1 || (before && !before.some((other) => other.id === thing.id));
  await picture.next();
  choose(thing);
  return { thing, plain };
}
