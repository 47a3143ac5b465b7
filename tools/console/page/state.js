// All that the page knows of the robot and of its own requests. What it says of them is derived from here, in status.js.

export const state = {
  status: null, // the daemon's, with `error` if it is not ready
  linked: false, // whether events are arriving
  doing: null, // the request that a button began: {kind, cancel, listens}
  recording: false, // with the browser's microphone
  level: -70,
  importing: null, // {done, total}, which are unknown during the upload
  handsFreeWish: null, // until the daemon has answered it
};

const watchers = [];

export const watch = (watcher) => watchers.push(watcher);

export function update(changes) {
  Object.assign(state, changes);
  watchers.forEach((watcher) => watcher(state));
}

export const device = (kind) => state.status?.devices?.[kind] ?? {};

// In doubt, it may be.
export function armMayMove() {
  const arm = state.status?.arm;
  if (device("arm").state === "off") return false;
  return !state.linked || !arm || arm.moving || arm.queued > 0 || state.doing?.kind === "arm";
}
