// The shared screen. It holds the table code, so it sees, and can say, only what is public.

import { stored } from "../../lib/api.js";
import { stayAwake } from "../../lib/awake.js";
import { load } from "../../lib/dom.js";
import { Screen } from "../../lib/screen.js";
import { attempt, enter } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

const soundWanted = stored("sound");
let screen, audio, speaker;

const audible = () => Boolean(soundWanted.get()) && audio?.state === "running";

/** Browsers allow sound only from inside a touch, so this cannot wait for a script to load. */
function wake() {
  if (!soundWanted.get() || audible()) return;
  audio ??= Object.assign(new AudioContext(), { onstatechange: () => screen?.render() });
  audio.resume();
  window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
}

function toggleSound() {
  if (audible()) soundWanted.forget();
  else soundWanted.set("on");
  wake();
  screen.render();
}

function sound(view) {
  if (audible()) {
    speaker = screen.fetched("speaker", () => load("/web/lib/table/sound.js"));
    const cues = view.table.game ? screen.exported("sound")?.(view) : [];
    if (cues) speaker?.hear(audio, view, cues);
  } else {
    speaker?.hush();
  }
  const label = t(audible() ? "display.mute" : soundWanted.get() ? "display.tap-for-sound" : "display.sound");
  return { label, icon: audible() ? "sound" : "muted", toggle: toggleSound };
}

function present(view) {
  const about = screen.fetched("about", () => screen.api.get("/table"));
  const wifi = screen.fetched("wifi", () => screen.api.get("/wifi"));
  const buttons = screen.fetched("buttons", () => load("/web/lib/table/buttons"))?.present(view, screen);
  screen.hasButtons = Boolean(about?.buttons || view.table.buzzers.length || buttons?.on);
  return {
    ...screen.lobby(),
    about,
    // A game that resumes away from home has no waiting room to show the hotspot in.
    heading: wifi?.qr && view.table.playing ? t("tv.hotspot", wifi) : t("common.product"),
    hotspot: wifi?.qr && wifi,
    network: !wifi?.qr && wifi?.name,
    site: about && new URL(about.link).host,
    between: !view.table.game,
    toLobby: () => attempt(screen.api.delete("/games/live")),
    part: screen.part("display"),
    sound: sound(view),
    buttons,
    hasButtons: screen.hasButtons,
    how: t(screen.hasButtons ? "display.how" : "display.how-by-phone"),
  };
}

async function show() {
  for (;;) await (screen = new Screen(await enter())).run(document.getElementById("page"), "display", present);
}

wake();
addEventListener("click", wake);
show();
stayAwake();
