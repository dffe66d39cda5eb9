// Apart from `directory.ts`, so that a worker need not load the zip library.

/** An entry of the zip's central directory. */
export interface Member {
  /** The name's bytes, one character for each, since a name need not be valid UTF-8. */
  rawName: string;
  offset: number;
  method: number;
  compressedSize: number;
  size: number;
  crc: number;
}

export function nameOf(member: Member): string {
  return Buffer.from(member.rawName, "latin1").toString();
}
