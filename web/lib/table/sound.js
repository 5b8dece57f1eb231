// Chimes and speech, from the cues that a game finds in the public view.

const NOTE_SECONDS = 0.13;
const CHIMES = { turn: [659, 880], tally: [523, 392], score: [523, 659, 784, 1047] };

let standing = null;
let gameId;
let news = null;
let next = [];

function chime(audio, notes) {
  notes.forEach((frequency, place) => {
    const start = audio.currentTime + place * NOTE_SECONDS;
    const end = start + 4 * NOTE_SECONDS;
    const [tone, volume] = [audio.createOscillator(), audio.createGain()];
    tone.frequency.value = frequency;
    volume.gain.setValueAtTime(0.2, start);
    volume.gain.exponentialRampToValueAtTime(0.001, end);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  });
}

function speak(cues) {
  const [tidings, turns] = [cues.filter((cue) => cue.news), cues.filter((cue) => !cue.news)];
  const spoken = tidings.length ? tidings : turns;
  next = tidings.length ? turns : [];
  if (!spoken.length || !window.speechSynthesis) return;
  const utterance = new SpeechSynthesisUtterance(spoken.map((cue) => cue.text).join(" "));
  utterance.lang = "en";
  utterance.onend = () => {
    if (news !== utterance) return;
    news = null;
    speak(next.filter((cue) => standing?.has(cue.text)));
  };
  news = tidings.length ? utterance : null;
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

/** Sounds each cue that the last view lacked. News is heard out, and then only a turn that still stands is said. */
export function hear(audio, { table }, cuesOfGame) {
  const cues = cuesOfGame.filter((cue) => cue?.text);
  const instruction = table.notice?.kind === "instruction" && { text: table.notice.text, news: true, chime: "tally" };
  let fresh = cues.filter((cue) => !standing?.has(cue.text));
  // What was already so when listening began is no news, and nor is what an undo brings back.
  if (!standing || table.game_id !== gameId) fresh = fresh.filter((cue) => !cue.news);
  else if (instruction && !standing.has(table.notice.id)) fresh = [instruction, ...fresh.filter((cue) => !cue.news)];
  standing = new Set([...cues.map((cue) => cue.text), table.notice?.id]);
  gameId = table.game_id;
  if (!fresh.length) return;

  const name = Object.keys(CHIMES).findLast((each) => fresh.some((cue) => cue.chime === each));
  if (name) chime(audio, CHIMES[name]);
  if (news && speechSynthesis.speaking && !fresh.some((cue) => cue.news)) next = fresh;
  else speak(fresh);
}

export function hush() {
  if (standing) window.speechSynthesis?.cancel();
  standing = news = null;
}
