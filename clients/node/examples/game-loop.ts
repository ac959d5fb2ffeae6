// Twenty guards patrol the bundled town for ten seconds of game time, with one tick per frame.
// Arguments: the servers, by default 127.0.0.1:7470.
import { Client, EventType, Orders } from "gridwalk-client";

const FRAME_MS = 50;
const guards = Uint32Array.from({ length: 20 }, (_, index) => index);

const addresses = process.argv.length > 2 ? process.argv.slice(2) : "127.0.0.1";
using client = new Client(addresses, { token: process.env.GRIDWALK_TOKEN });
client.on("sceneMoved", (moved) => console.log(`${moved.name} is now on ${moved.server}`));
await using scene = await client.createScene("patrol", "town");

// The first points are spawn positions, and all of them are patrol posts.
const posts = (await scene.pickPoints([80, 60], 20, 200, { seed: 1 })).points;
const fillColumn = (value: number): Float32Array => new Float32Array(guards.length).fill(value);
let orders = new Orders().place(guards, posts.subarray(0, 2 * guards.length), {
  speeds: fillColumn(12),
  radii: fillColumn(0.25),
});

let idleGuards = guards;
let tripCount = 0;
for (let frame = 0; frame < 10_000 / FRAME_MS; frame++) {
  for (const guard of idleGuards) {
    const post = Math.floor((Math.random() * posts.length) / 2);
    orders.move([guard], posts.subarray(2 * post, 2 * post + 2));
  }
  const tick = await scene.tick(FRAME_MS, orders);
  // A game would now send tick.ids, tick.x and tick.y to its players, and wait for the next frame.
  idleGuards = tick.eventIds.filter((_, index) => tick.eventTypes[index] === EventType.ARRIVED);
  tripCount += idleGuards.length;
  orders = new Orders();
}
console.log(`${guards.length} guards made ${tripCount} trips`);
