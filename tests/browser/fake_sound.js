// Stands in for the loudspeaker. `heard` lists what came out of it, and `finish()` ends a sentence.
window.heard = [];
window.queued = 0;

const parameter = () => ({ setValueAtTime() {}, exponentialRampToValueAtTime() {} });

window.AudioContext = class {
  state = "suspended";
  currentTime = 0;
  resume() {
    // As in a browser, only a touch allows it.
    if (!window.event?.isTrusted || window.event.type !== "click") return;
    this.state = "running";
    queueMicrotask(this.onstatechange);
  }
  createMediaStreamDestination = () => ({ stream: new MediaStream() });
  createGain = () => ({ gain: parameter(), connect() {} });
  createOscillator = () => ({
    frequency: {},
    connect: (next) => next,
    start() {
      heard.push(this.frequency.value);
    },
    stop() {},
  });
};

let speaking = null;
Object.defineProperty(window, "speechSynthesis", {
  value: {
    get speaking() {
      return Boolean(speaking);
    },
    cancel: () => (speaking = null),
    speak(utterance) {
      if (!utterance.text) return;
      if (speaking) window.queued++;
      speaking = utterance;
      heard.push(utterance.text);
    },
  },
});

window.finish = () => {
  const ended = speaking;
  speaking = null;
  ended?.onend();
};
