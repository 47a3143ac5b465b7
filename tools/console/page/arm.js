// Pointing and fetching, halting, and getting going again.

import { halt, post } from "./api.js";
import { alone, dismiss, question, tell, telling } from "./bar.js";
import { $, quoted } from "./dom.js";
import { askForPoint } from "./overlay.js";
import * as picture from "./picture.js";
import { confirmed, prompt, release } from "./scene.js";
import { state } from "./state.js";
import { naming, typedName } from "./teaching.js";

const UNANSWERED_MS = 2000;

export async function stop() {
  if (state.doing?.kind === "arm") state.doing.cancel(); // it may still be listening, or be waiting for a connection
  const warn = (cause) => tell(`the arm was not reached, so cut its power: ${cause}`, true);
  const late = setTimeout(warn, UNANSWERED_MS, "the robot has not answered");
  await halt().then(() => tell("Stopped."), (error) => warn(error.message));
  clearTimeout(late);
}

// A typed name outranks the choice, unless the chosen thing goes by it.
async function which(signal) {
  picture.resume(); // the arm reaches for what is there now
  const [thing, name] = [await confirmed(), typedName()];
  const names = thing?.answer ? [thing.answer.name ?? "", ...thing.answer.aliases] : [];
  if (!thing || (name && !names.some((own) => own.toLowerCase() === name.trim().toLowerCase()))) return naming(signal);
  return prompt()?.at && !prompt().include && !prompt().exclude ? { at: prompt().at } : { object: thing.id };
}

const move = (path, done, more = {}) =>
  alone("arm", async (signal) => {
    const body = { ...(await which(signal)), ...more };
    release();
    $("name").value = ""; // or it would outrank the next choice
    const moved = await post(path, body, signal);
    tell(moved.done ? `${done} ${moved.word ? quoted(moved.word) : "it"}` : `I missed: ${moved.miss}`, !moved.done);
  });

function askForPlace() {
  const [cancel] = question("Click where it should be put down.", { Cancel: dismiss });
  askForPoint((to) => move("pick", "Fetched", { to })(), () => cancel.isConnected);
  $("view").scrollIntoView({ block: "nearest" });
}

export function start() {
  const act = (path, done) => alone("arm", () => post(path).then(() => tell(done)));
  $("stop").onpointerdown = (event) => event.button === 0 && stop();
  $("stop").onclick = (event) => event.pointerType || stop(); // by the keyboard
  $("point").onclick = move("point", "Pointed at");
  $("pick").onclick = move("pick", "Fetched");
  $("pick-to").onclick = askForPlace;
  $("park").onclick = act("arm/park", "Parked.");
  $("open").onclick = act("arm/open", "The gripper is open. Park moves the arm out of the way.");
  $("resume").onclick = telling(() => post("arm/resume", { parked: !state.status.arm.located }).then(() => tell("Resumed.")));
  $("calibrate").onclick = alone("arm", async () => tell(`Calibrated to within ${(await post("calibrate")).error_mm} mm`));
}
