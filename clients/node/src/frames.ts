/** Length-prefixed frames on a socket. */
import type { Socket } from "node:net";

const HEADER_BYTES = 4;
const MAX_FRAME_BYTES = 2 ** 30;
/** The handshake is small, so the first bytes of another protocol are rejected at once. */
const MAX_FIRST_FRAME_BYTES = 2 ** 16;

/** The frames that are written in one turn of the event loop share a system call. */
export function writeFrame(socket: Socket, body: Uint8Array): void {
  if (!socket.writableCorked) {
    socket.cork();
    process.nextTick(() => socket.uncork());
  }
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  header.writeUInt32BE(body.length);
  socket.write(header);
  socket.write(body);
}

/** Splits a byte stream into frames. Each byte is copied at most twice. */
export class FrameDecoder {
  #chunks: Buffer[] = [];
  #bufferedBytes = 0;
  #requiredBytes = HEADER_BYTES;
  #maxBytes = MAX_FIRST_FRAME_BYTES;

  /** Returns the bodies of the frames that `chunk` completes. */
  decode(chunk: Buffer): Uint8Array[] {
    this.#chunks.push(chunk);
    this.#bufferedBytes += chunk.length;
    if (this.#bufferedBytes < this.#requiredBytes) return [];
    let buffer = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    const bodies = [];
    while (buffer.length >= (this.#requiredBytes = getFrameBytes(buffer, this.#maxBytes))) {
      const bodyBytes = this.#requiredBytes - HEADER_BYTES;
      bodies.push(new Uint8Array(buffer.buffer, buffer.byteOffset + HEADER_BYTES, bodyBytes));
      buffer = buffer.subarray(this.#requiredBytes);
      this.#maxBytes = MAX_FRAME_BYTES;
    }
    this.#chunks = buffer.length ? [buffer] : [];
    this.#bufferedBytes = buffer.length;
    return bodies;
  }
}

/** Returns the size of the frame at the start of `buffer`, or of a header if that is incomplete. */
function getFrameBytes(buffer: Buffer, maxBytes: number): number {
  const length = buffer.length < HEADER_BYTES ? 0 : buffer.readUInt32BE();
  if (length >= maxBytes) {
    throw new Error(
      `invalid frame length ${length}: the peer is not a Gridwalk server, or needs TLS`,
    );
  }
  return HEADER_BYTES + length;
}
