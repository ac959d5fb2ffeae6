import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

const BUILD_DIRECTORY =
  process.env.BUILD_DIRECTORY ?? resolve(import.meta.dirname, "../../../build/release");

/** Starts a server with the bundled maps on a free port. Disposing of the result kills it. */
export async function startServer() {
  const server = spawn(`${BUILD_DIRECTORY}/bin/gridwalk-server`, ["--listen", "127.0.0.1:0"], {
    env: {},
    stdio: ["ignore", "ignore", "pipe"],
    timeout: 120_000,
  });
  let log = "";
  for await (const line of createInterface({ input: server.stderr })) {
    log += `${line}\n`;
    const address = /listening address=(\S+)/.exec(line)?.[1];
    if (address) {
      server.stderr.resume();
      return { address, [Symbol.dispose]: () => server.kill("SIGKILL") };
    }
  }
  throw new Error(`the server exited:\n${log}`);
}
