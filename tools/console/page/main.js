// Starts the parts, and keeps them in step with the robot's events.

import { follow, post } from "./api.js";
import * as arm from "./arm.js";
import { dismiss, tell, telling } from "./bar.js";
import * as clicks from "./clicks.js";
import * as dialog from "./dialog.js";
import { $, quoted } from "./dom.js";
import * as overlay from "./overlay.js";
import * as picture from "./picture.js";
import { isOwnQuestion, look, release, scene } from "./scene.js";
import * as spelling from "./spelling.js";
import { armMayMove, device, state, update } from "./state.js";
import * as status from "./status.js";
import * as teaching from "./teaching.js";
import * as view from "./view.js";
import * as vocabulary from "./vocabulary.js";

function heed(event) {
  const kind = event.event;
  if (kind === "connected" || kind === "lost") update({ linked: kind === "connected" });
  if (kind === "level") update({ level: event.db });
  if (kind === "listening") status.note({ listening: event.on });
  if (kind === "arm") status.note({ arm: event });
  if (kind === "importing" && state.importing) update({ importing: event });
  if (["connected", "lost", "state", "device", "hands_free", "changed"].includes(kind)) status.refresh();
  if (["connected", "changed", "state"].includes(kind)) vocabulary.refresh();
  if (kind === "changed" && !document.hidden) look();
  if (kind === "asked" && isOwnQuestion(event)) return; // after which the robot awaits no name
  if (state.status?.hands_free && !state.doing) narrate(event);
}

// What the robot made of what it was shown and told in hands-free mode.
function narrate(event) {
  const kind = event.event;
  if (kind === "found" && !picture.isPaused()) teaching.lightUp(event);
  if (kind === "asked") tell(event.answer ? `That is ${quoted(event.answer)}` : "I don't know that. Say its name twice.");
  if (kind === "taught" || kind === "corrected") {
    tell(`Learned ${quoted(event.word)}`);
    if (!$("question").hasChildNodes()) spelling.offer(event);
  }
  if (kind === "ignored") tell(`Ignored${event.heard ? ` ${quoted({ name: event.heard })}` : ""}: ${event.why}`);
}

// Esc halts an arm that may be moving, wherever the keyboard is. Otherwise it backs out of one thing.
function escape(event) {
  if (armMayMove()) return arm.stop();
  if (event.repeat || event.isComposing) return;
  if (!$("cancel").hidden) return state.doing.cancel();
  if (dialog.close() || dismiss() || event.target.matches("[type=search]") || release()) return;
  if (device("arm").state === "ready" && !event.target.matches("input, select")) arm.stop();
}

let wishes = 0;
$("hands-free").onchange = telling(async () => {
  const [on, own] = [$("hands-free").checked, ++wishes];
  update({ handsFreeWish: on });
  try {
    await post("hands-free", { on });
    // Two requests may overtake each other, and the microphone must end up off.
    if (on && !$("hands-free").checked) await post("hands-free", { on: false });
  } finally {
    await status.refresh();
    if (own === wishes) update({ handsFreeWish: null });
  }
});
$("cancel").onclick = () => state.doing?.cancel();
addEventListener("keydown", (event) => event.key === "Escape" && escape(event), true);
scene.onChange = () => (overlay.draw(), teaching.draw());

for (const part of [clicks, arm, teaching, vocabulary, view]) part.start();
follow(heed);
