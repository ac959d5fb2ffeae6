/** The envelopes of requests and responses. */
import { create, fromBinary } from "@bufbuild/protobuf";
import type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

import * as pb from "./generated/gridwalk_pb.ts";

type RequestInit = Exclude<MessageInitShape<typeof pb.RequestSchema>, pb.Request>;
export type RequestBody = NonNullable<RequestInit["body"]>;

export function createRequest(body: RequestBody, envelope: RequestInit = {}): pb.Request {
  return create(pb.RequestSchema, { ...envelope, body });
}

const BODY_FIELDS = new Map(
  pb.ResponseSchema.fields.filter((field) => field.oneof).map((field) => [field.number, field]),
);

/** A response whose body is still serialized, so that its columns can be decoded in bulk. */
export class RawResponse {
  readonly bytes: Uint8Array;
  readonly draining: boolean = false;
  readonly bodyBytes: Uint8Array = new Uint8Array();
  /** The message type of the body, or undefined if this client does not know it. */
  readonly bodySchema: DescMessage | undefined;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    const reader = new BinaryReader(bytes);
    while (reader.pos < reader.len) {
      const [fieldNumber, wireType] = reader.tag();
      const bodyField = BODY_FIELDS.get(fieldNumber);
      if (bodyField && wireType === WireType.LengthDelimited) {
        this.bodySchema = bodyField.message;
        this.bodyBytes = reader.bytes();
      } else if (fieldNumber === pb.ResponseSchema.field.draining.number) {
        this.draining = reader.bool();
      } else {
        reader.skip(wireType, fieldNumber);
      }
    }
  }

  /** Returns the serialized body. Throws if it is not of the type `schema`. */
  getBody(schema: DescMessage): Uint8Array {
    if (this.bodySchema !== schema) {
      throw new Error(`expected a ${schema.name} response, got ${this.bodySchema?.name}`);
    }
    return this.bodyBytes;
  }

  decodeBody<Schema extends DescMessage>(schema: Schema): MessageShape<Schema> {
    return fromBinary(schema, this.getBody(schema));
  }
}
