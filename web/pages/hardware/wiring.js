// Learning the wiring: buttons are asked for in turn, and nothing changes until it is saved.

import { attempt, say } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { askFor, buttonName, inOrder, inputName, isPin, pods, sameInput, shortName } from "./names.js";

export class Wiring {
  /** For each button that has been answered, the input that was pressed, or null if it is not fitted. */
  answers = new Map();
  /** The steps taken, for going back. */
  earlier = [];
  position = 0;
  adding = false;
  fault = null;

  constructor(selfTest) {
    this.selfTest = selfTest;
  }

  get buttons() {
    return inOrder(this.selfTest.report.buttons);
  }

  hear(presses) {
    const inputs = presses
      .filter(({ button }) => !button)
      .map(({ pin, usb, key }) => ({ pin, usb, key }))
      .filter((input, at, all) => all.findIndex((other) => sameInput(input, other)) === at);
    const asked = this.buttons[this.position];
    if (!inputs.length || !asked) return;
    const user = this.buttons.find(({ name }) => name !== asked.name && sameInput(this.answers.get(name) ?? {}, inputs[0]));
    if (inputs.length > 1) {
      this.fault = t("hardware.together", { inputs: inputs.map(inputName) });
    } else if (user) {
      this.fault = t("hardware.taken", { input: inputName(inputs[0]), button: buttonName(user) });
    } else {
      this.go(this.position + 1, [[asked.name, inputs[0]]]);
    }
  }

  go(at, answers = []) {
    this.earlier.push([this.position, this.answers]);
    this.restore(at, new Map([...this.answers, ...answers]));
  }

  restore(at, answers) {
    Object.assign(this, { position: at, answers, fault: null });
    this.selfTest.onChange();
  }

  /** A pin takes the place of the button's pins, and a key of its keys. An input leaves the button that had it. */
  inputsOf({ name, inputs }) {
    const answer = this.answers.get(name);
    if (answer === null) return [];
    const given = [...this.answers.values()].filter(Boolean);
    const kept = inputs.filter((input) => !given.some((other) => sameInput(input, other)));
    return answer ? [...kept.filter((input) => this.adding || isPin(input) !== isPin(answer)), answer] : kept;
  }

  changed() {
    return this.buttons.filter((button) => this.answers.has(button.name) || this.inputsOf(button).length !== button.inputs.length);
  }

  async save() {
    const inputs = Object.fromEntries(this.changed().map((button) => [button.name, this.inputsOf(button)]));
    if (!(await attempt(this.selfTest.api.put("/hardware/wiring", { inputs })))) return;
    location.hash = "";
    say(t("hardware.saved"));
  }

  tile(button, at) {
    const inputs = this.inputsOf(button);
    const answer = this.answers.get(button.name);
    const choose = () => this.go(at);
    if (at === this.position) return { state: "asked", note: t("hardware.press"), choose };
    return { state: answer ? "seen" : inputs.length ? "waiting" : "absent", note: shortName(answer ? [answer] : inputs), choose };
  }

  present() {
    const { buttons, position: at } = this;
    const asked = buttons[at];
    const group = buttons.slice(at).filter(({ seat }) => seat === asked.seat);
    const unfitted = (some) => () => this.go(at + some.length, some.map(({ name }) => [name, null]));
    const seat = asked?.seat;
    return {
      asked: asked && askFor(asked),
      optional: seat && ["next", "doubler"].includes(asked.key),
      step: t("hardware.step", { number: at + 1, all: buttons.length }),
      fault: this.fault,
      skip: () => this.go(at + 1),
      unfit: unfitted([asked]),
      skipLabel: t(seat ? "hardware.skip-seat" : "hardware.skip-belt", { seat }),
      skipGroup: () => this.go(at + group.length),
      unfitLabel: t(seat ? "hardware.unfit-seat" : "hardware.unfit-belt", { seat }),
      unfitGroup: unfitted(group),
      first: !this.earlier.length,
      back: () => this.restore(...this.earlier.pop()),
      learnt: t("hardware.learnt", { count: [...this.answers.values()].filter(Boolean).length }),
      none: !this.answers.size,
      save: () => this.save(),
      adding: this.adding,
      toggleAdding: () => {
        this.adding = !this.adding;
        this.selfTest.onChange();
      },
      pods: pods(buttons, (button) => this.tile(button, buttons.indexOf(button))),
    };
  }
}
