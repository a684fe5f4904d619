import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';

const UTF8 = new TextDecoder();
/** A varint of more bytes than this may not fit in 32 bits. */
const SHORT_VARINT = 4;

function readNumber(reader: BinaryReader): number {
  // Nearly all are small, and reading 64 bits is several times slower.
  const start = reader.pos;
  const small = reader.uint32();
  if (reader.pos - start <= SHORT_VARINT) return small;
  reader.pos = start;
  return Number(reader.uint64());
}

const NOTHING = new Uint8Array();

function readBytes(reader: BinaryReader, wireType: WireType, field: number): Uint8Array {
  if (wireType === WireType.LengthDelimited) return reader.bytes();
  reader.skip(wireType, field);
  return NOTHING;
}

/**
 * A protobuf message read by field numbers, because agy publishes no schema. A field of another type than expected
 * reads as missing. Nested messages are decoded only when asked for, so the prompts beside our numbers never are.
 */
export class Message {
  /** The number of each field, in the order of the bytes. */
  readonly fields: number[] = [];
  private readonly values: (number | Uint8Array)[] = [];

  /** Throws if the bytes are no protobuf. */
  constructor(private readonly bytes: Uint8Array) {
    const reader = new BinaryReader(bytes);
    while (reader.pos < reader.len) {
      const [field, wireType] = reader.tag();
      this.fields.push(field);
      this.values.push(wireType === WireType.Varint ? readNumber(reader) : readBytes(reader, wireType, field));
    }
  }

  private last(field: number): number | Uint8Array | undefined {
    const position = this.fields.lastIndexOf(field);
    return position === -1 ? undefined : this.values[position];
  }

  equals({ bytes }: Message): boolean {
    return bytes.length === this.bytes.length && bytes.every((byte, position) => byte === this.bytes[position]);
  }

  number(field: number): number | undefined {
    const value = this.last(field);
    return typeof value === 'number' ? value : undefined;
  }

  text(field: number): string | undefined {
    const value = this.last(field);
    return typeof value === 'object' && value.length > 0 ? UTF8.decode(value) : undefined;
  }

  message(field: number): Message | undefined {
    const value = this.last(field);
    return typeof value === 'object' ? new Message(value) : undefined;
  }

  messages(field: number): Message[] {
    const values = this.values.filter((_, position) => this.fields[position] === field);
    return values.filter((value) => typeof value === 'object').map((value) => new Message(value));
  }
}
