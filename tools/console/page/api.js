// The daemon's API, through the console's relay.

import { pause } from "./dom.js";

async function call(path, options) {
  const response = await fetch(`v1/${path}`, options).catch(() => {
    throw new Error("the console has stopped; run `showtell console` again, and open its new link");
  });
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error.message), { reply });
  return reply;
}

export const get = (path) => call(path);
export const post = (path, body = {}) => call(path, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
export const lessonFile = (lesson, kind) => `v1/lessons/${lesson}/${kind}`;
export const play = (lesson) => new Audio(lessonFile(lesson, "recording")).play().catch(() => {});

export const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: () => reject(reader.error) });
    reader.onload = () => resolve(reader.result.split(",").pop());
    reader.readAsDataURL(blob);
  });

// Calls `heed` with every event, and with {event: "connected"} whenever some may have been missed.
export async function follow(heed) {
  for (; ; await pause(1500)) {
    try {
      const response = await fetch("v1/events?levels=true");
      heed({ event: "connected" });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", part; response.ok && !(part = await reader.read()).done; ) {
        const lines = (rest + part.value).split("\n");
        rest = lines.pop();
        lines.forEach((line) => heed(JSON.parse(line)));
      }
    } catch {
      heed({ event: "lost" });
    }
  }
}

// Runs a job at most once at a time. A call meanwhile runs it once more afterwards.
export function coalesced(job) {
  let running = false;
  let due = false;
  return async () => {
    due = true;
    if (running) return;
    for (running = true; due; ) {
      due = false;
      await job().catch(() => {}); // the status shows what is wrong
    }
    running = false;
  };
}
