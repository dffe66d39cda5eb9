import yauzl from "yauzl";
import { damaged, messageOf, Unreadable } from "../../failures.js";
import type { ReadRange } from "../../storage/source.js";
import type { Member } from "./entry.js";

const END = { signature: "PK\x05\x06", bytes: 22, fieldsAt: 8, fieldBytes: 12 };
const ZIP64_END_SIGNATURE = "PK\x06\x06";
const ZIP64_LOCATOR = { signature: "PK\x06\x07", bytes: 20 };

/** yauzl believes a ZIP64 locator wherever the bytes look like one. Only a full field of the end record calls for it. */
function hideFalseLocator(tail: Buffer): void {
  const end = tail.lastIndexOf(END.signature, -END.bytes, "latin1");
  const locator = end - ZIP64_LOCATOR.bytes;
  if (locator < 0 || tail.indexOf(ZIP64_LOCATOR.signature, locator, "latin1") !== locator) return;
  const fields = tail.subarray(end + END.fieldsAt, end + END.fieldsAt + END.fieldBytes);
  if (!fields.includes("\xff\xff", 0, "latin1")) tail[locator] = 0;
}

class RangeReader extends yauzl.RandomAccessReader {
  readonly #read: ReadRange;
  #isFirstRead = true;

  constructor(read: ReadRange) {
    super();
    this.#read = read;
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytesRead?: number) => void,
  ): void {
    this.#read(position, position + length).then((bytes) => {
      buffer.set(bytes, offset);
      if (this.#isFirstRead) hideFalseLocator(buffer);
      this.#isFirstRead = false;
      done(null, bytes.length);
    }, done);
  }
}

export async function readDirectory(read: ReadRange, size: number): Promise<Member[]> {
  const members: Member[] = [];
  try {
    const options = { lazyEntries: true, decodeStrings: false, autoClose: false };
    const zip = await yauzl.fromRandomAccessReaderPromise(new RangeReader(read), size, options);
    for await (const entry of zip.eachEntry()) {
      if (entry.isEncrypted()) throw new Unreadable("It is encrypted. Audit a copy with no password.");
      members.push({
        rawName: entry.fileNameRaw.toString("latin1"),
        offset: entry.relativeOffsetOfLocalHeader,
        method: entry.compressionMethod,
        compressedSize: entry.compressedSize,
        size: entry.uncompressedSize,
        crc: entry.crc32,
      });
    }
    // A damaged count would drop the last entries without a word.
    const end = Number(zip.readEntryCursor);
    if (![END.signature, ZIP64_END_SIGNATURE].includes(Buffer.from(await read(end, end + 4)).toString("latin1"))) {
      throw damaged("its zip directory holds more entries than it counts");
    }
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    const isCutShort = messageOf(error).startsWith("End of central directory");
    throw damaged(isCutShort ? "it is cut short, or is not a zip archive" : "its zip directory is not valid");
  }
  return members;
}
