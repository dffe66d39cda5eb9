// On a Node with no zstd of its own, these hold the WebAssembly decoder to the same answers.

import { crc32 } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decodeOneFrame, HAS_NATIVE_ZSTD } from "../../../src/inspect/archive/native-zstd.js";
import { archive, entriesOf, ZSTD, zstdFrame } from "../../support/archive.js";
import { readArchive } from "../../support/archive-reading.js";
import { run, sample } from "../../support/logs.js";

const TEXT = Buffer.from(JSON.stringify(sample(1, { input: "some text ".repeat(20_000) })));
const FRAME = zstdFrame(TEXT);
const HALVES = Buffer.concat([TEXT.subarray(0, 70_000), TEXT.subarray(70_000)].map(zstdFrame));
const CUT_SHORT = FRAME.subarray(0, -9);
const WITH_RUBBISH = Buffer.concat([FRAME, Buffer.from("rubbish")]);
const ALTERED = Buffer.from(FRAME.toString("latin1").replace("some", "same"), "latin1");

function read(data, size = TEXT.length) {
  const member = ["samples/1_epoch_1.json", "", { method: ZSTD, data, claims: { size, crc: crc32(TEXT) } }];
  return readArchive(archive([member, ...entriesOf(run("eval-a", []))]));
}

test.each([
  ["one frame", FRAME],
  ["two frames", HALVES],
])("a member of %s is read whole", async (_what, data) => {
  expect(await read(data)).toMatchObject({ samples: [{ id: "1" }] });
});

test.each([
  ["is cut short", CUT_SHORT, TEXT.length, "fails its checksum"],
  ["has a changed byte", ALTERED, TEXT.length, "fails its checksum"],
  ["has rubbish after its frame", WITH_RUBBISH, TEXT.length, "does not decompress"],
  ["has a frame too many", Buffer.concat([FRAME, FRAME]), TEXT.length, "is larger than"],
  ["understates its size", FRAME, 50_000, "is larger than"],
])("a member that %s is damaged", async (_what, data, size, cause) => {
  expect(await read(data, size)).toContain(cause);
});

test("members that grow and shrink are each read whole", async () => {
  const sizes = [40_000, 3_000_000, 10, 33_000, 5_000_000, 70_000];
  const samples = sizes.map((size, id) => sample(id, { input: "x".repeat(size) }));
  const facts = await readArchive(archive(entriesOf(run("eval-a", samples)), { method: ZSTD }));
  expect(facts.samples.map(({ id }) => id)).toEqual(["0", "1", "2", "3", "4", "5"]);
});

describe.runIf(HAS_NATIVE_ZSTD)("Node's own zstd", () => {
  test("decodes one whole frame", () => {
    expect(Buffer.compare(decodeOneFrame(FRAME, TEXT.length), TEXT)).toBe(0);
  });

  test("frees each frame as it decodes the next, and no memory that other buffers share", () => {
    const [shared, small] = [Buffer.from("kept"), Buffer.from("a small frame")];
    const frames = [decodeOneFrame(zstdFrame(small), small.length), decodeOneFrame(FRAME, TEXT.length)];
    expect(frames.map(({ length }) => length)).toEqual([0, TEXT.length]);
    expect(shared.toString()).toBe("kept");
  });

  test("is not trusted with one that is cut short", () => {
    expect(decodeOneFrame(CUT_SHORT, TEXT.length)).toBeNull();
  });
});
