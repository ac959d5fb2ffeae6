import { toError } from "./errors.ts";
import { Fifo } from "./fifo.ts";
import type * as pb from "./generated/gridwalk_pb.ts";
import type { RawResponse } from "./messages.ts";

/** A request of a scene, from its start until its response. */
export class RequestCall {
  readonly request: pb.Request;
  readonly isWrite: boolean;
  readonly result = Promise.withResolvers<RawResponse>();
  timeoutMs: number;
  sendTime = 0;
  /** When a read times out, or when the recovery that a write waits for is abandoned. */
  #deadline: number | undefined;

  constructor(request: pb.Request, timeoutMs: number) {
    this.request = request;
    this.isWrite = request.body.case === "tick" || request.body.case === "editScene";
    this.timeoutMs = timeoutMs;
  }

  /** Returns the time until the deadline, which the first call sets `durationMs` ahead. */
  getRemainingMs(durationMs: number): number {
    const now = performance.now();
    return (this.#deadline ??= now + durationMs) - now;
  }
}

/** An operation that runs with nothing else in flight. */
export class ExclusiveCall {
  readonly run: () => Promise<void>;
  readonly result = Promise.withResolvers<void>();

  constructor(run: () => Promise<void>) {
    this.run = run;
  }
}

export type Call = RequestCall | ExclusiveCall;
export type CallResult = RawResponse | Error | void;

export interface CallHandler {
  sendRequest(call: RequestCall): Promise<RawResponse>;
  /** Must pass `call` to `removeCall`, or else call `requeueCalls` or `failCalls`. */
  onCallResult(call: Call, result: CallResult): void;
}

/**
 * Sends a scene's calls in order, each as early as is safe. Reads are pipelined. One write is in
 * flight, since repeating two could undo the second.
 */
export class CallQueue {
  readonly #handler: CallHandler;
  readonly #queued = new Fifo<Call>();
  /** Oldest first, each with its current attempt. */
  readonly #inFlight = new Map<Call, Promise<CallResult>>();
  /** The write or the exclusive call in flight. */
  #blockingCall: Call | undefined;

  constructor(handler: CallHandler) {
    this.#handler = handler;
  }

  get isEmpty(): boolean {
    return !this.#queued.first && this.#inFlight.size === 0;
  }

  /**
   * False if sending the calls in flight to the same replica again could give other results. A read
   * would see a tick that was applied after it. An edit has no number, so its delayed first copy
   * could undo a later write.
   */
  get isRepeatable(): boolean {
    const write = this.#blockingCall;
    if (!(write instanceof RequestCall)) return true;
    return write.request.body.case === "tick" && write === this.#inFlight.keys().next().value;
  }

  appendCall(call: Call): void {
    this.#queued.push(call);
    this.#dispatchCalls();
  }

  removeCall(call: Call): void {
    this.#inFlight.delete(call);
    if (call === this.#blockingCall) this.#blockingCall = undefined;
  }

  /** Puts the calls in flight back in the queue, behind `first`. Their responses are ignored. */
  requeueCalls(first: Call): void {
    this.#queued.replace([first, ...this.#takeCalls()]);
  }

  failCalls(error: Error): void {
    for (const call of this.#takeCalls()) call.result.reject(error);
  }

  findQueuedWrite(): RequestCall | undefined {
    return this.#queued
      .toArray()
      .find((call): call is RequestCall => call instanceof RequestCall && call.isWrite);
  }

  expireQueuedReads(error: Error): void {
    for (const call of this.#queued.replace()) {
      const isRead = call instanceof RequestCall && !call.isWrite;
      if (isRead && call.getRemainingMs(call.timeoutMs) <= 0) call.result.reject(error);
      else this.#queued.push(call);
    }
  }

  #takeCalls(): Call[] {
    const calls = [...this.#inFlight.keys(), ...this.#queued.replace()];
    this.#inFlight.clear();
    this.#blockingCall = undefined;
    return calls;
  }

  #dispatchCalls(): void {
    while (this.#queued.first && this.#canSend(this.#queued.first)) {
      this.#startCall(this.#queued.shift()!);
    }
  }

  #canSend(call: Call): boolean {
    if (call instanceof ExclusiveCall) return this.#inFlight.size === 0;
    return !this.#blockingCall || (this.#blockingCall instanceof RequestCall && !call.isWrite);
  }

  #startCall(call: Call): void {
    if (call instanceof ExclusiveCall || call.isWrite) this.#blockingCall = call;
    // An operation starts once it is recorded as in flight, since it may fail all calls at once.
    const attempt: Promise<CallResult> =
      call instanceof ExclusiveCall
        ? Promise.resolve().then(call.run)
        : this.#handler.sendRequest(call);
    this.#inFlight.set(call, attempt);
    const onResult = (result: CallResult): void => {
      if (this.#inFlight.get(call) !== attempt) return;
      this.#handler.onCallResult(call, result);
      this.#dispatchCalls();
    };
    attempt.then(onResult, (error: unknown) => onResult(toError(error)));
  }
}
