// Learning the wiring: each button is asked for in turn, and nothing changes until it is saved.

import { attempt, count, say } from "../../lib/ui.js";
import { buttonName, pods } from "./names.js";

export class Wiring {
  /** For each button asked for so far, its pin, or null if it was skipped. */
  #answers = [];
  #fault = "";

  constructor(bench) {
    this.bench = bench;
  }

  get #buttons() {
    return this.bench.report.buttons;
  }

  hear(presses) {
    const pins = [...new Set(presses.map(({ pin }) => pin))].filter((pin) => pin !== undefined);
    if (!pins.length || this.#answers.length === this.#buttons.length) return;
    const user = this.#buttons[this.#answers.indexOf(pins[0])];
    if (pins.length > 1) {
      this.#fault = `${pins.map((pin) => `GPIO${pin}`).join(" and ")} closed together. Press one button. If you did, their wires touch.`;
    } else if (user) {
      this.#fault = `GPIO${pins[0]} is already ${buttonName(user)}. If this is another button, the two share a pin: move one wire.`;
    } else {
      this.#answer([...this.#answers, pins[0]]);
    }
  }

  #answer(answers) {
    this.#answers = answers;
    this.#fault = "";
    this.bench.onChange();
  }

  async #save(pins) {
    const saved = await attempt(this.bench.api.put("/hardware/wiring", { pins }));
    if (!saved) return;
    location.hash = "";
    say(saved.until_restart ? "The wiring is in use until the next start." : "The wiring is saved. Press each button to check it.");
  }

  present() {
    const [buttons, answers] = [this.#buttons, this.#answers];
    const asked = buttons[answers.length];
    const learnt = answers.flatMap((pin, at) => (pin === null ? [] : [[buttons[at].name, pin]]));
    const skip = (number) => () => this.#answer([...answers, ...Array(number).fill(null)]);
    const tile = (button) => {
      const pin = answers[buttons.indexOf(button)];
      if (pin === undefined) return button === asked ? { state: "asked", note: "press" } : { state: "waiting", note: "" };
      return pin === null ? { state: "absent", note: "none" } : { state: "seen", note: `GPIO${pin}` };
    };
    return {
      asked: asked && buttonName(asked),
      step: `Button ${answers.length + 1} of ${buttons.length}`,
      fault: this.#fault,
      skip: skip(1),
      group: asked?.seat ? `seat ${asked.seat}` : "the belt",
      skipGroup: skip(buttons.slice(answers.length).filter(({ seat }) => seat === asked.seat).length),
      first: !answers.length,
      back: () => this.#answer(answers.slice(0, -1)),
      learnt: count(learnt.length, "button"),
      none: !learnt.length,
      save: () => this.#save(Object.fromEntries(learnt)),
      overridden: this.bench.report.config_has_pins,
      lines: ["[buttons.pins]", ...learnt.map(([name, pin]) => `${name} = ${pin}`)].join("\n"),
      pods: pods(buttons, tile),
    };
  }
}
