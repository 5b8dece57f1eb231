// Chimes and speech, from the cues that a game finds in the public view.

import { language, worded } from "../words.js";

const NOTE_SECONDS = 0.13;
// Of several that are due, the last is played.
const CHIMES = {
  turn: { notes: [659, 880] },
  card: { notes: [330, 494], wave: "triangle", step: 0.06 },
  tally: { notes: [523, 392] },
  cheer: { notes: [784, 988, 784, 1175], wave: "triangle" },
  beam: { notes: [440, 554, 494, 622, 554, 698, 622, 831], step: 0.08 },
  grind: { notes: [98, 87, 104, 82, 98, 73], wave: "sawtooth", step: 0.1, volume: 0.07 },
  drum: { notes: Array(24).fill(110), wave: "triangle", step: 0.075 },
  score: { notes: [523, 659, 784, 1047] },
  fanfare: { notes: [392, 523, 659, 784, 659, 784, 1047], wave: "square", step: 0.15, volume: 0.06 },
};
const MOST_TICKS = 12;

let standing = null;
let sounded = new Set();
let gameId;
let news = null;
let next = [];
let latest;

function chime(audio, { notes, wave = "sine", step = NOTE_SECONDS, volume = 0.2 }) {
  notes.forEach((frequency, place) => {
    const start = audio.currentTime + place * step;
    const end = start + 4 * step;
    const [tone, level] = [audio.createOscillator(), audio.createGain()];
    tone.type = wave;
    tone.frequency.value = frequency;
    level.gain.setValueAtTime(volume, start);
    level.gain.exponentialRampToValueAtTime(0.001, end);
    tone.connect(level).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  });
}

/** A rising note for each point, as the score counts up. */
function tick(audio, { steps, seconds }) {
  const ticks = Math.min(steps, MOST_TICKS);
  const notes = Array.from({ length: ticks }, (_, place) => Math.round(523 * 2 ** (place / 6)));
  chime(audio, { notes, wave: "triangle", step: seconds / ticks });
}

async function speak(cues) {
  const [newsCues, turns] = [cues.filter((cue) => cue.news), cues.filter((cue) => !cue.news)];
  const spoken = newsCues.length ? newsCues : turns;
  next = newsCues.length ? turns : [];
  if (!spoken.length || !window.speechSynthesis) return;
  const utterance = (latest = new SpeechSynthesisUtterance());
  utterance.lang = language;
  utterance.onend = () => {
    if (news !== utterance) return;
    news = null;
    speak(next.filter((cue) => standing?.has(cue.key)));
  };
  news = newsCues.length ? utterance : null;
  utterance.text = (await Promise.all(spoken.map((cue) => worded(cue.text)))).join(" ");
  if (latest !== utterance) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

/** Sounds each cue that the last view lacked. News is heard out, and then only a turn that still stands is said. */
export function hear(audio, { table }, cuesOfGame) {
  const cues = cuesOfGame.filter((cue) => cue?.text || cue?.key).map((cue) => ({ key: JSON.stringify(cue.text), ...cue }));
  const instructions = table.notice?.kind === "instruction" && table.notice.said.map((text) => ({ text, news: true, chime: "tally" }));
  if (table.game_id !== gameId) sounded = new Set();
  let fresh = cues.filter((cue) => !standing?.has(cue.key) && !sounded.has(cue.key));
  // What was already so when listening began is no news, and nor is what an undo brings back.
  if (!standing || table.game_id !== gameId) fresh = fresh.filter((cue) => !cue.news);
  else if (instructions && !standing.has(table.notice.id)) fresh = [...instructions, ...fresh.filter((cue) => !cue.news)];
  standing = new Set([...cues.map((cue) => cue.key), table.notice?.id]);
  gameId = table.game_id;
  for (const cue of cues) if (cue.once) sounded.add(cue.key);

  const name = Object.keys(CHIMES).filter((each) => fresh.some((cue) => cue.chime === each)).pop();
  if (name) chime(audio, CHIMES[name]);
  for (const cue of fresh) if (cue.count?.steps) tick(audio, cue.count);
  fresh = fresh.filter((cue) => cue.text);
  if (!fresh.length) return;
  if (news && (!news.text || speechSynthesis.speaking) && !fresh.some((cue) => cue.news)) next = fresh;
  else speak(fresh);
}

export function hush() {
  if (standing) window.speechSynthesis?.cancel();
  standing = news = latest = null;
}
