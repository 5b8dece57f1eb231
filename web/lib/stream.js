// The live link: views come down it, and moves go up it. It knows when what is on screen may be out of date.

import { ApiError, PATIENCE_MS, unanswered } from "./api.js";
import { changed } from "./changes.js";

const SILENCE_MS = 8000; // The table sends a heartbeat every five seconds.
const GRACE_MS = 700;
const RETRY_MS = 1000;
const CROWDED_MS = 60_000;
const UNAUTHORISED = 4401;
const REPLACED = 4409; // Closed to make room for a newer screen.

/**
 * Calls `onView` with each view, and `onStale` when the last can no longer be trusted: with true if it will wait
 * for a touch before it tries again. Returns a way to stop.
 */
export function follow(api, { onView, onStale, onSignedOut }) {
  const awaited = new Map();
  const listeners = [];
  let socket, view, timer, grace, aside;
  let lastReplaced = -Infinity;

  function listen(target, event, handler) {
    target.addEventListener(event, handler);
    listeners.push(() => target.removeEventListener(event, handler));
  }

  function send(posted) {
    return new Promise((resolve, reject) => {
      const patience = setTimeout(() => settle(), PATIENCE_MS);
      function settle(answer) {
        clearTimeout(patience);
        awaited.delete(posted.id);
        if (!answer) reject(unanswered());
        else if (answer.error) reject(new ApiError(answer.status, answer.error));
        else resolve({ ok: true });
      }
      awaited.set(posted.id, settle);
      socket.send(JSON.stringify(posted));
    });
  }

  function hangUp() {
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
    socket = null;
    if (api.live === send) api.live = null;
    for (const settle of awaited.values()) settle();
    clearTimeout(timer);
  }

  function stop() {
    hangUp();
    clearTimeout(grace);
    for (const remove of listeners) remove();
  }

  function restart() {
    aside = false;
    hangUp();
    onStale();
    // A hidden tab gives its place back, so the table knows that nobody is looking at it.
    if (!document.hidden) connect();
  }

  function expectFrames() {
    clearTimeout(timer);
    timer = setTimeout(restart, SILENCE_MS);
  }

  function receive({ data }) {
    expectFrames();
    const frame = JSON.parse(data);
    awaited.get(frame.id)?.(frame);
    if (!frame.view && !frame.changes) return;
    view = frame.view ?? changed(view, frame.changes);
    clearTimeout(grace);
    grace = null;
    api.live = send;
    onView(view);
  }

  function closed(code, opened) {
    hangUp();
    if (code === UNAUTHORISED) {
      stop();
      return onSignedOut();
    }
    if (code === REPLACED) {
      // With more screens than the table has room for, they would push each other out for ever.
      aside = performance.now() - lastReplaced < CROWDED_MS;
      if (aside) return onStale(true);
      lastReplaced = performance.now();
    }
    grace ??= setTimeout(onStale, GRACE_MS);
    timer = setTimeout(connect, opened + RETRY_MS - performance.now());
  }

  function connect() {
    const opened = performance.now();
    const key = api.headers.Authorization?.slice("Bearer ".length) ?? "";
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/socket`);
    socket.onopen = () => socket.send(JSON.stringify({ key, lean: true }));
    socket.onmessage = receive;
    socket.onclose = ({ code }) => closed(code, opened);
    expectFrames();
  }

  listen(document, "visibilitychange", restart);
  listen(window, "online", restart);
  listen(window, "offline", restart);
  listen(window, "pageshow", (event) => event.persisted && restart());
  for (const touch of ["pointerdown", "keydown"]) listen(window, touch, () => aside && restart());
  connect();
  return stop;
}
