// Plays one workload on every server, a move at a time in turn, and prints the raw timings as JSON.
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { now, Peer, Tapped, Pressed } from "./servers.mjs";

const GAP = 20;
const { games, commands, starts, idle } = JSON.parse(readFileSync(process.argv[2]));
const kinds = { peer: Peer, tapped: Tapped, pressed: Pressed };
const servers = Object.entries(commands).map(([name, command]) => [name, new kinds[name](command)]);
const results = Object.fromEntries(servers.map(([name]) => [name, { votes: [], cpu: 0, starts: [], loads: [], largest: 0 }]));
process.on("exit", () => servers.forEach(([, server]) => server.child?.kill("SIGKILL")));

async function each(work) {
  for (const [name, server] of servers) await work(server, results[name]);
}

await each((server) => server.start());
for (const { moves, scores } of games) {
  await each((server) => server.newGame());
  await each((server, result) => (result.cpu -= server.cpu));
  for (const move of moves) {
    await each(async (server, result) => {
      await sleep(GAP);
      const time = await server.move(move);
      if (move.do === "vote") result.votes.push(time);
      result.largest = Math.max(result.largest, server.largest ?? 0);
    });
  }
  await each((server, result) => {
    result.cpu += server.cpu;
    assert.deepEqual(server.scores, scores);
  });
}
await each((server, result) => Object.assign(result, { megabytes: server.megabytes, sizes: server.sizes, lights: server.lights }));

// Each is left in the middle of a game, first to wait and then to be killed and resumed.
await each(async (server) => {
  await server.newGame();
  for (const move of games[0].moves.slice(0, games[0].moves.length / 2)) await server.move(move);
});
await sleep(3000);
await each((server, result) => (result.idle = -server.cpu));
await sleep(idle * 1000);
await each((server, result) => (result.idle = (result.idle + server.cpu) / (idle * 1000)));
for (let start = 0; start < starts; start++) {
  await each(async (server, result) => {
    await server.stop();
    const began = now();
    await server.start();
    await server.resume();
    result.starts.push(now() - began);
    await server.loaded();
    result.loads.push(now() - began);
  });
}
await each((server) => server.stop());
console.log(JSON.stringify(results));
