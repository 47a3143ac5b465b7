// The daemon's API, through the console's relay.

import { pause } from "./dom.js";

const GONE = "the console has stopped; run it again, and open its new link";
const STOP_PATIENCE_MS = 1500;

async function request(path, options = {}) {
  const response = await fetch(`v1/${path}`, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error(GONE);
  });
  if (response.ok) return response;
  const reply = await response.json();
  throw Object.assign(new Error(reply.error.message), { code: reply.error.code, reply });
}

export const get = async (path) => (await request(path)).json();
export const getFile = async (path) => (await request(path)).blob();
export const post = async (path, body = {}, signal = undefined) =>
  (await request(path, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal })).json();
export const lessonFile = (lesson, kind) => `v1/lessons/${lesson}/${kind}`;
export const play = (lesson) => new Audio(lessonFile(lesson, "recording")).play().catch(() => {});

export const base64 = (blob) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: () => reject(reader.error) });
    reader.onload = () => resolve(reader.result.split(",").pop());
    reader.readAsDataURL(blob);
  });

let link = null;
const stopping = [];

// Calls `heed` with every event, and with "lost" and "connected" around any time in which some may have been missed.
export async function follow(heed) {
  for (; ; await pause(1000)) {
    link = new WebSocket(new URL("link", location.href.replace(/^http/, "ws")));
    link.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      if (event.event === "stopped") stopping.splice(0).forEach((answer) => answer(event.ok));
      else heed(event);
    };
    await new Promise((resolve) => (link.onclose = resolve));
    heed({ event: "lost" });
  }
}

// By the WebSocket, which no other request can hold up; and by HTTP if that does not answer.
export async function halt() {
  if (link?.readyState === WebSocket.OPEN) {
    link.send("stop");
    if (await Promise.race([new Promise((answer) => stopping.push(answer)), pause(STOP_PATIENCE_MS)])) return;
  }
  await post("stop");
}

// Runs a job at most once at a time. A call meanwhile runs it once more afterwards, and waits for that.
export function coalesced(job) {
  let running = null;
  let due = false;
  async function run() {
    while (due) {
      due = false;
      await job().catch(() => {}); // the status shows what is wrong
    }
    running = null;
  }
  return () => {
    due = true;
    return (running ??= run());
  };
}
