import net from "node:net";
import tls from "node:tls";

import { toBinary } from "@bufbuild/protobuf";

import {
  ConnectionError,
  createRejection,
  GridwalkError,
  TimeoutError,
  toError,
} from "./errors.ts";
import { Fifo } from "./fifo.ts";
import { FrameDecoder, writeFrame } from "./frames.ts";
import * as pb from "./generated/gridwalk_pb.ts";
import { createRequest, RawResponse } from "./messages.ts";
import type { Server } from "./server.ts";
import { MAX_DURATION_MS } from "./settings.ts";
import type { Settings } from "./settings.ts";

/** A timer that fires this late shows that the event loop was blocked, not that the server was. */
const PAUSE_THRESHOLD_MS = 50;
const PAUSE_GRACE_MS = 1000;

interface PendingRequest {
  body: Uint8Array;
  response: PromiseWithResolvers<RawResponse>;
  timer?: NodeJS.Timeout;
}

function completeRequest(pending: PendingRequest, result: RawResponse | Error): void {
  clearTimeout(pending.timer);
  if (result instanceof Error) pending.response.reject(result);
  else pending.response.resolve(result);
}

function findError(response: RawResponse): GridwalkError | undefined {
  if (response.bodySchema !== pb.ErrorSchema) return undefined;
  return new GridwalkError(response.decodeBody(pb.ErrorSchema));
}

/**
 * A pipelined connection to one server. It connects on demand, and never retries: a disconnection
 * fails every pending request.
 */
export class Connection {
  /** From the last handshake. */
  bootId: bigint | undefined;
  readonly #server: Server;
  readonly #settings: Settings;
  readonly #pending = new Fifo<PendingRequest>();
  #socket: net.Socket | undefined;
  #isEstablished = false;
  #closeError: Error | undefined;

  constructor(server: Server, settings: Settings) {
    this.#server = server;
    this.#settings = settings;
  }

  /** Serializes and queues `request` before it returns. */
  async send(request: pb.Request, timeoutMs: number): Promise<RawResponse> {
    if (this.#closeError) throw this.#closeError;
    const body = toBinary(pb.RequestSchema, request);
    this.#socket ??= this.#connect();
    const pending: PendingRequest = { body, response: Promise.withResolvers() };
    this.#startTimer(pending, Math.min(timeoutMs, MAX_DURATION_MS));
    if (this.#isEstablished) this.#transmit(this.#socket, pending);
    else this.#pending.push(pending);
    return await pending.response.promise;
  }

  disconnect(reason: string): void {
    this.#reset(new ConnectionError(`no connection to ${this.#server.address}: ${reason}`));
  }

  disconnectIfIdle(): void {
    if (this.#socket && !this.#pending.first) this.disconnect("it is idle");
  }

  /** Fails the pending requests, and all later ones, with `error`. */
  close(error: Error): void {
    this.#closeError = error;
    this.#reset(error);
  }

  #reset(error: Error): void {
    this.#socket?.destroy();
    this.#socket = undefined;
    this.#isEstablished = false;
    for (const pending of this.#pending.replace()) completeRequest(pending, error);
  }

  /** Only a failed handshake marks the server: a broken socket is worth one more attempt. */
  #fail(reason: string): void {
    if (!this.#isEstablished) this.#server.markUnreachable();
    this.disconnect(reason);
  }

  #connect(): net.Socket {
    const { host, port } = this.#server;
    const servername = net.isIP(host) ? undefined : host;
    const socket = this.#settings.tls
      ? tls.connect({ servername, ...this.#settings.tls, host, port })
      : net.connect({ host, port });
    const failIfCurrent = (reason: string): void => {
      if (socket === this.#socket) this.#fail(reason);
    };
    const decoder = new FrameDecoder();
    socket.setNoDelay(true);
    socket.on("error", (error: NodeJS.ErrnoException) =>
      failIfCurrent(error.message || `${error.code}`),
    );
    socket.on("close", () => failIfCurrent("the server closed the connection"));
    socket.on("data", (chunk: Buffer) => {
      try {
        for (const body of decoder.decode(chunk)) {
          if (socket !== this.#socket) return;
          if (this.#isEstablished) this.#onResponse(new RawResponse(body));
          else this.#completeHandshake(socket, new RawResponse(body));
        }
      } catch (error) {
        failIfCurrent(toError(error).message);
      }
    });
    // With TLS, the token is sent only after the server's certificate has been verified.
    socket.once(this.#settings.tls ? "secureConnect" : "connect", () => {
      const hello = createRequest({ case: "hello", value: { token: this.#settings.token } });
      writeFrame(socket, toBinary(pb.RequestSchema, hello));
    });
    return socket;
  }

  #completeHandshake(socket: net.Socket, response: RawResponse): void {
    const error = findError(response);
    if (error?.code === pb.Status.UNAUTHENTICATED) {
      this.#server.markUnreachable();
      this.#reset(error);
      return;
    }
    if (error) throw error;
    const welcome = response.decodeBody(pb.WelcomeSchema);
    const queued = this.#pending.replace();
    this.bootId = welcome.bootId;
    this.#isEstablished = true;
    this.#server.onHandshake(this, welcome, response.draining);
    for (const pending of queued) this.#transmit(socket, pending);
  }

  #transmit(socket: net.Socket, pending: PendingRequest): void {
    const limit = this.#server.maxFrameBytes;
    if (pending.body.length > limit) {
      // The server would close the connection on every retry.
      const message = `the request has ${pending.body.length} bytes; max_frame_bytes is ${limit}`;
      completeRequest(pending, createRejection(pb.Status.OVER_LIMIT, message));
      return;
    }
    this.#pending.push(pending);
    writeFrame(socket, pending.body);
  }

  #onResponse(response: RawResponse): void {
    const result = findError(response) ?? response;
    const pending = this.#pending.shift();
    if (!pending) throw new Error("received a response with no request pending");
    completeRequest(pending, result);
    this.#server.onResponse(response.draining);
  }

  #startTimer(pending: PendingRequest, timeoutMs: number): void {
    const dueTime = performance.now() + timeoutMs;
    // Responses come in order, so the requests behind `pending` need a new socket.
    const expireRequest = (): void => {
      const message = `${this.#server.address} did not respond within ${Math.round(timeoutMs)} ms`;
      completeRequest(pending, new TimeoutError(message));
      this.#fail("another request on the connection timed out");
    };
    pending.timer = setTimeout(() => {
      if (performance.now() - dueTime <= PAUSE_THRESHOLD_MS) expireRequest();
      else pending.timer = setTimeout(expireRequest, PAUSE_GRACE_MS);
    }, timeoutMs);
  }
}
