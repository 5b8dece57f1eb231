// Keeps a shared screen from going to sleep.

let film, sound;

/**
 * Plain http has no wake lock, but a device that is playing a video stays awake. This one is a clear dot.
 * Chrome needs it to be in view. iOS needs it to have a sound track, and not to be muted, which takes a touch.
 */
function playFilm(touched) {
  if (!film) {
    const frame = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
    const pen = frame.getContext("2d");
    film = Object.assign(document.createElement("video"), { srcObject: frame.captureStream(), muted: true, playsInline: true });
    film.setAttribute("aria-hidden", "true");
    Object.assign(film.style, { position: "fixed", top: 0, left: 0, width: "2px", height: "2px", pointerEvents: "none" });
    document.body.append(film);
    const draw = () => pen.clearRect(0, 0, 2, 2);
    draw();
    setInterval(draw, 1000);
  }
  if (touched && !sound) {
    sound = new AudioContext();
    const silence = sound.createMediaStreamDestination().stream;
    Object.assign(film, { srcObject: new MediaStream([...film.srcObject.getTracks(), ...silence.getTracks()]), muted: false });
  }
  // If the browser will not play it yet, it will after a touch.
  film.play().catch(() => {});
}

export function stayAwake() {
  let lock;
  async function ask(event) {
    if (document.hidden || (lock && !lock.released)) return;
    const { wakeLock } = navigator;
    if (wakeLock) lock = await wakeLock.request("screen").catch(() => null);
    else playFilm(event?.type === "click" && event.isTrusted);
  }
  ask();
  document.addEventListener("visibilitychange", ask);
  addEventListener("click", ask);
}
