import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';

const UTF8 = new TextDecoder();

/**
 * A protobuf message read by field numbers, because agy publishes no schema. A field of another type than expected
 * reads as missing. Nested messages are decoded only when asked for, so the prompts beside our numbers never are.
 */
export class Message {
  private readonly numbers = new Map<number, number>();
  private readonly blobs = new Map<number, Uint8Array[]>();

  /** Throws if the bytes are no protobuf. */
  constructor(bytes: Uint8Array) {
    const reader = new BinaryReader(bytes);
    while (reader.pos < reader.len) {
      const [field, wireType] = reader.tag();
      if (wireType === WireType.Varint) this.numbers.set(field, Number(reader.uint64()));
      else if (wireType === WireType.LengthDelimited) this.addBlob(field, reader.bytes());
      else reader.skip(wireType, field);
    }
  }

  private addBlob(field: number, blob: Uint8Array): void {
    const earlier = this.blobs.get(field);
    if (earlier) earlier.push(blob);
    else this.blobs.set(field, [blob]);
  }

  number(field: number): number | undefined {
    return this.numbers.get(field);
  }

  text(field: number): string | undefined {
    const blob = this.blobs.get(field)?.at(-1);
    return blob?.length ? UTF8.decode(blob) : undefined;
  }

  messages(field: number): Message[] {
    return (this.blobs.get(field) ?? []).map((blob) => new Message(blob));
  }

  message(field: number): Message | undefined {
    return this.messages(field)[0];
  }
}
