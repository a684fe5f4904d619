import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';

/** A varint of more bytes than this may not fit in 32 bits. */
const SHORT_VARINT = 4;
/** In place of a length, for a field that holds a number. */
const NUMBER = -1;

function readNumber(reader: BinaryReader): number {
  // Nearly all are small, and reading 64 bits is several times slower.
  const start = reader.pos;
  const small = reader.uint32();
  if (reader.pos - start <= SHORT_VARINT) return small;
  reader.pos = start;
  return Number(reader.uint64());
}

interface Field {
  number: number;
  /** The number that it holds, or else the place at which its bytes start. */
  value: number;
  length: number;
}

function readField(reader: BinaryReader): Field {
  // `reader.tag()` would make an array for every field.
  const tag = reader.uint32();
  const number = tag >>> 3;
  const wireType: WireType = tag & 7;
  if (number === 0) throw new RangeError('A field has no number');
  if (wireType === WireType.Varint) return { number, value: readNumber(reader), length: NUMBER };
  if (wireType !== WireType.LengthDelimited) {
    reader.skip(wireType, number);
    return { number, value: 0, length: 0 };
  }
  const length = reader.uint32();
  const value = reader.pos;
  reader.pos += length;
  return { number, value, length };
}

/**
 * A protobuf message read by field numbers, because agy publishes no schema. A field of another type than expected
 * reads as missing. Nested messages are decoded only when asked for, so the prompts beside our numbers never are.
 * They share their blob and its reader: making one of each for every message would take a fifth of a first read.
 */
export class Message {
  private readonly fields: Field[] = [];

  /** Throws if the bytes are no protobuf. */
  constructor(
    private readonly blob: Buffer,
    private readonly reader = new BinaryReader(blob),
    private readonly start = 0,
    private readonly end = blob.length,
  ) {
    reader.pos = start;
    while (reader.pos < end) this.fields.push(readField(reader));
    if (reader.pos > end) throw new RangeError('A field runs past the end of its message');
  }

  private last(number: number): Field | undefined {
    for (let position = this.fields.length - 1; position >= 0; position--) {
      if (this.fields[position]?.number === number) return this.fields[position];
    }
    return undefined;
  }

  private nested({ value, length }: Field): Message {
    return new Message(this.blob, this.reader, value, value + length);
  }

  has(number: number): boolean {
    return this.last(number) !== undefined;
  }

  hasOnly(number: number): boolean {
    return this.fields.every((field) => field.number === number);
  }

  equals({ blob, start, end }: Message): boolean {
    return this.blob.compare(blob, start, end, this.start, this.end) === 0;
  }

  number(number: number): number | undefined {
    const field = this.last(number);
    return field?.length === NUMBER ? field.value : undefined;
  }

  text(number: number): string | undefined {
    const field = this.last(number);
    return field && field.length > 0 ? this.blob.toString('utf8', field.value, field.value + field.length) : undefined;
  }

  message(number: number): Message | undefined {
    const field = this.last(number);
    return field && field.length !== NUMBER ? this.nested(field) : undefined;
  }

  messages(number: number): Message[] {
    const found = this.fields.filter((field) => field.number === number && field.length !== NUMBER);
    return found.map((field) => this.nested(field));
  }
}
