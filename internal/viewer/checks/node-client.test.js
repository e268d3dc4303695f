// The Node set-up in docs/clients.md, run as it is written against the real server.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { compileFunction } from "node:vm";
import grpc from "@grpc/grpc-js";
import { PATIENCE, serve } from "./site.js";

async function freeAddress() {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address();
  await once(holder.close(), "close");
  return `127.0.0.1:${port}`;
}

const address = await freeAddress();
await serve("--addr", address);

const env = { ...process.env, NODE_PATH: resolve("node_modules") };
process.chdir("../..");
const page = readFileSync("docs/clients.md", "utf8").replaceAll("127.0.0.1:50051", address);
const [setUp, ...examples] = Array.from(page.matchAll(/^```js\n(.*?)^```$/gms), (block) => block[1]);
const { connect, protos } = compileFunction(`${setUp}; return { connect, protos };`, ["require"])(
  createRequire(import.meta.url),
);

async function call(service, method, request, at = address) {
  const client = connect(service, at);
  try {
    return await promisify(client[method]).call(client, request, { deadline: Date.now() + PATIENCE });
  } finally {
    client.close();
  }
}

const walls = (fields) => call("WallsService", "connectRegions", { rows: [".#."], ...fields });
const generate = (seed) => call("JudgeService", "generateInput", { puzzle: "sheep", seed });
const board = { rows: ["/"], launch: "1000" };

test("each example prints what its comment says", async () => {
  assert.ok(examples.length > 0);
  for (const example of examples) {
    const { stdout } = await promisify(execFile)(process.execPath, ["-e", setUp + example], { env, timeout: PATIENCE });
    assert.equal(stdout.trim().replaceAll("\n", " "), /\/\/ prints (.*)/.exec(example)[1]);
  }
});

test("an optional zero differs from no value, both ways", async () => {
  const capped = await walls({ max_breaks: 0 });
  assert.equal(capped.status, "SEARCH_STATUS_INFEASIBLE");
  assert.equal(capped.break_count, undefined);
  assert.equal((await walls({ max_breaks: undefined })).break_count, 1);
  const joined = await walls({ rows: [".."] });
  assert.equal(joined.break_count, 0);
  assert.deepEqual(joined.breaks, []);
});

test("64-bit numbers keep every digit", async () => {
  const [odd, even] = await Promise.all(["18446744073709551615", "18446744073709551614"].map(generate));
  assert.notEqual(odd.text, even.text);
  const { cases } = await call("JudgeService", "parseText", { puzzle: "sheep", text: "1\n9007199254740993\n" });
  assert.equal(cases[0].sheep.n, "9007199254740993");
  const { steps } = await call("SheepService", "countSheep", { n: cases[0].sheep.n, explain: true });
  assert.equal(steps[0].number, "9007199254740993");
});

test("a oneof has only the member that is set, even if that is zero", async () => {
  const cases = [{ sheep: { n: 0 } }, { sheep: { big_n: "1" } }, { darts: { game: "?" } }];
  const { results } = await call("BatchService", "solveBatch", { cases });
  assert.deepEqual(results.slice(0, 2), [
    { sheep: { insomnia: true, steps: [] } },
    { sheep: { last_number: "10", steps: [] } },
  ]);
  assert.equal(results[2].error.reason, "ERROR_REASON_MALFORMED_INPUT");
});

test("a reply's messages can be sent back", async () => {
  const { cases } = await call("JudgeService", "parseText", {
    puzzle: "walls",
    text: readFileSync("examples/walls.txt", "utf8"),
  });
  const { results } = await call("BatchService", "solveBatch", { cases });
  assert.ok(results.length > 0 && results.every((result) => result.walls));
});

test("durations and times arrive", async () => {
  const times = { tick_interval: { seconds: "1", nanos: 5e8 }, start_time: { seconds: "1700000000", nanos: 0 } };
  const { token } = await call("PinballService", "sharePinball", { board, ...times });
  const pinball = connect("PinballService");
  const [{ header }] = await pinball.watchPinball({ token }).toArray();
  pinball.close();
  assert.deepEqual({ tick_interval: header.tick_interval, start_time: header.start_time }, times);
});

test("what the loader would drop or bend fails the call, and is named", async () => {
  await assert.rejects(walls({ maxBreaks: 0 }), /ConnectRegions\.maxBreaks is not a field/);
  await assert.rejects(walls({ max_breaks: 2 ** 32 }), /max_breaks/);
  await assert.rejects(walls({ diagonal: "false" }), /diagonal/);
  await assert.rejects(walls({ time_limit: "1s" }), /time_limit/);
  await assert.rejects(walls({ time_limit: { seconds: 0.5 } }), /time_limit\.seconds/);
  await assert.rejects(generate(-1), /seed/);
  await assert.rejects(call("PinballService", "sharePinball", { board, start_time: new Date() }), /start_time/);
  await assert.rejects(call("BatchService", "solveBatch", { cases: [{ sheep: { bigN: "1" } }] }), /0\.sheep\.bigN/);
});

// The daemon cannot be told to fail, so a stand-in does.
test("the service config is in force", async (t) => {
  const failures = [grpc.status.UNAVAILABLE, grpc.status.RESOURCE_EXHAUSTED, grpc.status.INTERNAL];
  const failing = new grpc.Server();
  failing.addService(protos["puzzled.v1.DartsService"], {
    scoreDarts: (_, reply) => reply({ code: failures.shift() }),
  });
  const port = await promisify(failing.bindAsync).call(failing, "127.0.0.1:0", grpc.ServerCredentials.createInsecure());
  t.after(() => failing.forceShutdown());
  await assert.rejects(call("DartsService", "scoreDarts", {}, `127.0.0.1:${port}`), {
    code: grpc.status.RESOURCE_EXHAUSTED,
  });
});
