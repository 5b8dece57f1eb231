// The servers under load, each with six phones and a display connected.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import http from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { io } from "socket.io-client";
import WebSocket from "ws";

// The pages' own code. Node.js would not take a file with its name for a module.
const source = readFileSync(new URL("../../web/lib/changes.js", import.meta.url));
const { changed } = await import(`data:text/javascript,${encodeURIComponent(source)}`);

// The same clock as Python's time.monotonic, in milliseconds.
export const now = () => Number(process.hrtime.bigint()) / 1e6;
const SEATS = [1, 2, 3, 4, 5, 6];
const DEBOUNCE = 5;

class Server {
  constructor(command) {
    this.command = command;
  }

  async start() {
    const [program, ...words] = this.command;
    const env = { ...process.env, NODE_ENV: "production" };
    this.child = spawn(program, words, { env, stdio: ["pipe", "pipe", "inherit"] });
    this.agent = new http.Agent({ keepAlive: true, noDelay: true });
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
    let found;
    while (!(found = (await this.lines.next()).value.match(/:(\d+)\/\?code=(\w+)/)));
    [, this.port, this.code] = found;
  }

  async stop() {
    this.disconnect();
    this.agent.destroy();
    // boardgame.io writes when a client leaves, and cannot read a file that it was killed in the middle of.
    await sleep(300);
    this.child.kill("SIGKILL");
    await once(this.child, "exit");
  }

  async call(method, path, body) {
    const headers = { Authorization: `Bearer ${this.code}`, "Content-Type": "application/json" };
    const request = http.request({ host: "127.0.0.1", port: this.port, method, path, headers, agent: this.agent });
    request.end(body && JSON.stringify(body));
    const [response] = await once(request, "response");
    const text = (await response.toArray()).join("");
    if (response.statusCode !== 200) throw new Error(text);
    return JSON.parse(text);
  }

  // Resolves to the time at which the last of so many screens has its next view that `counts`.
  updated(screens, counts = () => true) {
    return new Promise((resolve) => (this.heard = (view) => counts(view) && (--screens || resolve(now()))));
  }

  heard() {}

  loaded() {}

  get cpu() {
    const tasks = `/proc/${this.child.pid}/task`;
    const spent = (task) => Number(readFileSync(`${tasks}/${task}/schedstat`, "utf8").split(" ")[0]);
    return readdirSync(tasks).reduce((sum, task) => sum + spent(task), 0) / 1e6;
  }

  get megabytes() {
    return readFileSync(`/proc/${this.child.pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1] / 1024;
  }
}

export class Peer extends Server {
  sockets = [];

  async newGame() {
    this.disconnect();
    ({ matchID: this.match } = await this.call("POST", "/games/processing/create", { numPlayers: 6 }));
    this.credentials = [];
    for (const seat of SEATS) {
      const joining = { playerID: String(seat - 1), playerName: `Seat ${seat}` };
      this.credentials.push((await this.call("POST", `/games/processing/${this.match}/join`, joining)).playerCredentials);
    }
    for (const index of [0, 1, 2, 3, 4, 5, null]) {
      const socket = io(`http://127.0.0.1:${this.port}/processing`, { transports: ["websocket"], forceNew: true });
      socket.on("update", (_match, state) => ((this.state = state), this.heard()));
      socket.emit("sync", this.match, index === null ? null : String(index), this.credentials[index], 6);
      this.state = (await new Promise((resolve) => socket.once("sync", (_match, sync) => resolve(sync)))).state;
      this.sockets.push(socket);
    }
  }

  async move(move) {
    const index = (move.seat ?? 1) - 1;
    const payload = { type: move.do, args: [move], playerID: String(index), credentials: this.credentials[index] };
    const [shown, sent] = [this.updated(7), now()];
    this.sockets[index].emit("update", { type: "MAKE_MOVE", payload }, this.state._stateID, this.match, String(index));
    return (await shown) - sent;
  }

  get scores() {
    return this.state.G.players.map((player) => player.vp);
  }

  resume() {
    return this.call("GET", `/games/processing/${this.match}`);
  }

  disconnect() {
    for (const socket of this.sockets.splice(0)) socket.close();
  }
}

/** Each screen does what a page does: it follows one socket, keeps its own view, and sends its moves up. */
export class Tapped extends Server {
  sockets = [];
  tokens = {};
  sizes = [];

  async newGame() {
    this.disconnect();
    for (const seat of SEATS) this.tokens[seat] ??= (await this.call("POST", "/api/seats", { seat })).token;
    await this.call("POST", "/api/games", { game: "processing", overseer: 1, abandon: true });
    const shown = this.updated(7);
    for (const key of [...Object.values(this.tokens), this.code]) {
      const socket = new WebSocket(`ws://127.0.0.1:${this.port}/api/socket`);
      socket.on("open", () => socket.send(JSON.stringify({ key, lean: true })));
      socket.on("message", (data) => {
        const frame = JSON.parse(data);
        if (frame.id) this.answered(frame);
        if (!frame.view && !frame.changes) return;
        this.view = socket.view = frame.view ?? changed(socket.view, frame.changes);
        this.heard(this.view);
        this.sizes.push(data.length);
      });
      this.sockets.push(socket);
    }
    await shown;
  }

  async move(move) {
    const body = { move, id: String(Math.random()), prompt: this.view.prompt };
    const answer = new Promise((resolve) => (this.answered = resolve));
    const [shown, sent] = [this.shown(move.do), now()];
    this.sockets[move.seat ? move.seat - 1 : SEATS.length].send(JSON.stringify(body));
    const { error } = await answer;
    if (error) throw new Error(error.message);
    return (await shown) - sent;
  }

  // The table also changes by itself, as it stages a reveal. Only a view that has the vote in it may stop the clock.
  shown(kind) {
    const { prompt } = this.view;
    return this.updated(kind === "hold" ? 1 : 7, (view) => kind !== "vote" || view.prompt !== prompt);
  }

  get largest() {
    return Math.max(...this.sockets.map((socket) => Buffer.byteLength(JSON.stringify(socket.view))));
  }

  get scores() {
    return this.view.game.players.map((player) => player.vp);
  }

  resume() {
    return this.call("GET", "/api/view");
  }

  loaded() {
    return this.call("GET", "/api/lobby");
  }

  disconnect() {
    for (const socket of this.sockets.splice(0)) socket.close();
  }
}

export class Pressed extends Tapped {
  lights = { vote: [], flip: [] };

  async drive(line) {
    this.child.stdin.write(`${line}\n`);
    // The answer is a number. The table may have more to say about its start first.
    let answer;
    while (!(answer = (await this.lines.next()).value.match(/^[\d.]+$/)));
    return Number(answer[0]);
  }

  // From the moment that the table may act on the input, to the last screen.
  async timed(line, delay, kind) {
    const shown = this.shown(kind);
    const at = 1000 * (await this.drive(line)) + delay;
    const screens = (await shown) - at;
    await sleep(10);
    const lit = 1000 * (await this.drive("lit"));
    if (lit) this.lights[kind]?.push(lit - at);
    return screens;
  }

  async press(button, kind) {
    const time = await this.timed(`down ${button}`, DEBOUNCE, kind);
    await this.drive(`up ${button}`);
    await sleep(40);
    return time;
  }

  async move(move) {
    if (move.do === "flip") return this.timed(`scan ${move.card}`, 0, "flip");
    if (move.do !== "vote") return super.move(move);
    if (move.doubled) await this.press("doubler");
    await this.press(`slot-${this.view.game.belt.find((lot) => lot.card === move.lot).slot.toLowerCase()}`);
    return this.press(`seat${move.seat}-${move.fate}`, "vote");
  }
}
