// A word that was only said has a guess at its spelling, which becomes its name once a person accepts it.

import { post } from "./api.js";
import { alone, dismiss, question, tell } from "./bar.js";
import { quoted } from "./dom.js";
import { rename } from "./mending.js";

let offered = null; // {id, button}

export const accepting = (word) => alone("mend", async () => tell((await post("rename", { word: word.id, new_name: word.guess })).summary));

export function offer({ word, new_word: isNew }) {
  if (!isNew || !word.guess) return;
  const answers = { "Accept it": accepting(word), "Type it…": () => rename(word), "Not now": dismiss };
  const [button] = question(`I guess that it is spelt ${quoted({ name: word.guess })}.`, answers);
  offered = { id: word.id, button };
}

// Or accepting the guess would replace a name that has been typed since.
export function withdrawIfNamed(words) {
  if (offered?.button.isConnected && words.some(({ id, name }) => id === offered.id && name)) dismiss();
}
