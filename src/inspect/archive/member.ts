import { crc32, inflateRawSync } from "node:zlib";
import { damaged, Unreadable } from "../../failures.js";
import { KIB, LIMITS, MIB, pastLimit } from "../../limits.js";
import { chunksOf, type ReadRange } from "../../storage/source.js";
import { type Member, nameOf } from "./entry.js";
import { decodeOneFrame, HAS_NATIVE_ZSTD } from "./native-zstd.js";
import { ZstdStream } from "./zstd.js";

const METHOD = { stored: 0, deflate: 8, zstd: 93 };
const LOCAL_HEADER = { signature: 0x04034b50, bytes: 30, nameLengthAt: 26, extraLengthAt: 28 };
const CHUNK_BYTES = 2 * MIB;
/** Decoding is quickest in one piece, and Node's own decoders work synchronously in no other way. */
const MOST_DECODED_AT_ONCE = 16 * MIB;
/** Below this, setting up Node's zstd takes longer than it saves. */
const LEAST_FOR_NATIVE_ZSTD = 32 * KIB;
/** Deflate expands at most 1,032 times, so this bounds what fflate returns at once. */
const INFLATE_STEP = 16 * KIB;

type Take = (chunk: Uint8Array) => void;

/** Checks the member's own header against the directory, where one flipped bit could rename a sample away. */
export async function findData(member: Member, read: ReadRange): Promise<number> {
  const length = LOCAL_HEADER.bytes + member.rawName.length;
  const header = Buffer.from(await read(member.offset, member.offset + length));
  const matches =
    header.length === length &&
    header.readUInt32LE() === LOCAL_HEADER.signature &&
    header.readUInt16LE(LOCAL_HEADER.nameLengthAt) === member.rawName.length &&
    header.toString("latin1", LOCAL_HEADER.bytes) === member.rawName;
  if (!matches) throw damaged(`${nameOf(member)} is not where the zip directory says`);
  return member.offset + length + header.readUInt16LE(LOCAL_HEADER.extraLengthAt);
}

/** Decodes one member at a time. Only its size and CRC prove that it was decoded whole. */
export class MemberDecoder {
  #zstd: ZstdStream | undefined;

  /** `take` must fail with `Unreadable` alone. What it was given counts only once this has returned. */
  async decode(member: Member, read: ReadRange, take: Take): Promise<void> {
    if (member.size > LIMITS.memberBytes.most) throw pastLimit("memberBytes", nameOf(member));
    const start = await findData(member, read);
    let size = 0;
    let crc = 0;
    const push = await this.#decoderFor(member, (chunk) => {
      size += chunk.length;
      if (size > member.size) throw damaged(`${nameOf(member)} is larger than the zip directory says`);
      if (chunk.length === 0) return;
      crc = crc32(chunk, crc);
      take(chunk);
    });
    const chunkBytes = isDecodedAtOnce(member) ? member.compressedSize : CHUNK_BYTES;
    for await (const chunk of chunksOf(read, start, start + member.compressedSize, chunkBytes)) {
      try {
        push(chunk);
      } catch (error) {
        throw error instanceof Unreadable ? error : damaged(`${nameOf(member)} does not decompress`);
      }
    }
    if (size !== member.size || crc !== member.crc) throw damaged(`${nameOf(member)} fails its checksum`);
  }

  async #decoderFor(member: Member, take: Take): Promise<Take> {
    if (member.method === METHOD.stored) return take;
    if (member.method === METHOD.deflate && isDecodedAtOnce(member)) {
      const room = member.size + KIB;
      return (data) => take(inflateRawSync(data, { chunkSize: room, maxOutputLength: room }));
    }
    if (member.method === METHOD.deflate) {
      const { Inflate } = await import("fflate");
      const inflate = new Inflate(take);
      return (data) => {
        for (let from = 0; from < data.length; from += INFLATE_STEP) {
          inflate.push(data.subarray(from, from + INFLATE_STEP));
        }
      };
    }
    if (member.method === METHOD.zstd) {
      this.#zstd ??= await ZstdStream.create();
      const zstd = this.#zstd;
      zstd.begin();
      return (data) => {
        const isNative = HAS_NATIVE_ZSTD && member.size >= LEAST_FOR_NATIVE_ZSTD;
        const decodeAll = () => (isNative ? decodeOneFrame(data, member.size) : zstd.decodeAll(data, member.size));
        const whole = isDecodedAtOnce(member) ? decodeAll() : null;
        if (whole) take(whole);
        else zstd.push(data, take);
      };
    }
    throw new Unreadable(
      `${nameOf(member)} uses zip method ${member.method}, which Inspect does not write. Zip it again with deflate.`,
    );
  }
}

function isDecodedAtOnce({ method, size, compressedSize }: Member): boolean {
  return method !== METHOD.stored && Math.max(size, compressedSize) <= MOST_DECODED_AT_ONCE;
}
