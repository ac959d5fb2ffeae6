/**
 * Copies whole columns into and out of messages, as the schema's descriptors describe them.
 *
 * The wire format of a packed column is a little-endian array, so it is copied as one block of
 * bytes. The generated code would convert each item to and from a JavaScript number.
 */
import { create, ScalarType } from "@bufbuild/protobuf";
import type { DescField, DescMessage, Message, MessageShape } from "@bufbuild/protobuf";
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

/** A typed array or a plain array. Points are x0, y0, x1, y1, and so on. */
export type Column = ArrayLike<number>;
export type Flags = ArrayLike<boolean | number>;

type FieldValue<T> = T extends Uint8Array
  ? Flags
  : T extends readonly number[]
    ? Column
    : T extends readonly (infer Item)[]
      ? readonly FieldValue<Item>[]
      : T extends Message
        ? Fields<T>
        : T;

/** Any of the fields of the message `T`, as a plain object whose columns may be typed arrays. */
export type Fields<T> = {
  readonly [Name in keyof T as Exclude<Name, `$${string}`>]?: FieldValue<T[Name]>;
};

/** The message `T` with typed arrays. A column that is not named has unsigned integers. */
export type TypedColumns<
  T,
  FloatName extends keyof T = never,
  SignedName extends keyof T = never,
> = {
  readonly [Name in keyof T as Exclude<Name, `$${string}`>]: T[Name] extends Uint8Array
    ? Uint8Array
    : Name extends FloatName
      ? Float32Array
      : Name extends SignedName
        ? Int32Array
        : Uint32Array;
};

type ArrayType = typeof Float32Array | typeof Uint32Array | typeof Int32Array | typeof Uint8Array;

const PACKED_TYPES = new Map<ScalarType | undefined, ArrayType>([
  [ScalarType.FLOAT, Float32Array],
  [ScalarType.FIXED32, Uint32Array],
  [ScalarType.SFIXED32, Int32Array],
]);

function getArrayType(field: DescField): ArrayType | undefined {
  if (field.fieldKind === "list") return PACKED_TYPES.get(field.scalar);
  return field.scalar === ScalarType.BYTES ? Uint8Array : undefined;
}

function isArrayLike(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** Returns the bytes of `values` as an array of `type`. They may share memory with `values`. */
function convertToBytes(field: DescField, type: ArrayType, values: unknown): Uint8Array {
  if (!isArrayLike(values)) throw new TypeError(`${field.localName} must be an array`);
  const array = values instanceof type ? values : new type(values as Column);
  const checkedCount = array === values ? 0 : array.length;
  for (let index = 0; index < checkedCount; index++) {
    const value = values[index];
    // A bit mask from a JavaScript operator, such as ~0, is signed.
    const isValid =
      type === Float32Array
        ? typeof value === "number"
        : Number(value) === array[index] || (type === Uint32Array && value === (array[index]! | 0));
    if (!isValid) {
      throw new RangeError(
        `${field.localName}[${index}] must be a number that fits a ${type.name}, ` +
          `got ${String(value)}`,
      );
    }
  }
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

function copyValue(field: DescField, value: unknown): unknown {
  return field.message ? buildMessage(field.message, value as object) : value;
}

/**
 * Returns a message for sending that shares no memory with `fields`. Its packed columns are stored
 * as unknown fields, already serialized, and so read as empty.
 */
export function buildMessage<Schema extends DescMessage>(
  schema: Schema,
  fields: Fields<MessageShape<Schema>>,
): MessageShape<Schema> {
  const message = create(schema);
  const target = message as Record<string, unknown>;
  for (const [name, value] of Object.entries<unknown>(fields)) {
    if (value === undefined || name.startsWith("$")) continue;
    const field = schema.field[name];
    if (!field) throw new TypeError(`${schema.name} has no field ${name}`);
    const type = getArrayType(field);
    if (!type) {
      const isList = field.fieldKind === "list";
      target[name] = isList
        ? Array.from(value as unknown[], (item) => copyValue(field, item))
        : copyValue(field, value);
    } else if (type === Uint8Array) {
      target[name] = convertToBytes(field, type, value).slice();
    } else if ((value as Column).length !== 0) {
      const data = new BinaryWriter().bytes(convertToBytes(field, type, value)).finish();
      (message.$unknown ??= []).push({
        no: field.number,
        wireType: WireType.LengthDelimited,
        data,
      });
    }
  }
  return message;
}

/** Decodes a message whose fields are all columns. The caller states their types as `Result`. */
export function decodeColumns<Result>(schema: DescMessage, bytes: Uint8Array): Result {
  const blocks = new Map<number, Uint8Array>();
  const reader = new BinaryReader(bytes);
  while (reader.pos < reader.len) {
    const [fieldNumber, wireType] = reader.tag();
    if (wireType === WireType.LengthDelimited) blocks.set(fieldNumber, reader.bytes());
    else reader.skip(wireType, fieldNumber);
  }
  const columns: Record<string, unknown> = {};
  for (const field of schema.fields) {
    // The copy is aligned for any item type.
    const { buffer } = new Uint8Array(blocks.get(field.number) ?? []);
    columns[field.localName] = new (getArrayType(field) ?? Uint8Array)(buffer);
  }
  return columns as Result;
}
