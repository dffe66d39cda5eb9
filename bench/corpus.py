"""Writes one seeded corpus: corpus.py NAME FOLDER. The true spend, in nano-dollars, goes to FOLDER/bill.txt."""

import json
import random
import struct
import sys
import zlib
from multiprocessing import Pool
from pathlib import Path

import zstandard
from samples import AGENT, agent_sample, header, monitored, small_sample, text

DEFLATE, ZSTD = 8, 93
FRAME_BYTES = 200 * 2**20


def encode(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def compress(data, method):
    if method == DEFLATE:
        return zlib.compress(data, 6)[2:-4]
    frames = (data[start : start + FRAME_BYTES] for start in range(0, len(data), FRAME_BYTES))
    return b"".join(zstandard.ZstdCompressor(write_content_size=False).compress(frame) for frame in frames)


def write_archive(path, eval_id, samples, method=ZSTD):
    """Python's zipfile cannot write zstd members. Returns the executions' cost."""
    directory, bill = [], 0
    with open(path, "wb") as file:

        def add(name, value):
            data = encode(value)
            packed = compress(data, method)
            fields = struct.pack(
                "<5H3I2H", 63, 0, method, 0, 33, zlib.crc32(data), len(packed), len(data), len(name), 0
            )
            directory.append(b"PK\1\2\x3f\0" + fields + struct.pack("<3H2I", 0, 0, 0, 0, file.tell()) + name.encode())
            file.write(b"PK\3\4" + fields + name.encode() + packed)

        for sample in samples:
            add(f"samples/{sample['id']}_epoch_1.json", sample)
            bill += execution_cost(sample)
        add("header.json", header(eval_id))
        start, listing = file.tell(), b"".join(directory)
        file.write(listing + b"PK\5\6" + struct.pack("<4H2IH", 0, 0, *[len(directory)] * 2, len(listing), start, 0))
    return bill


def execution_cost(sample):
    return round(sample["metadata"]["control_tower_costs"]["actual"][AGENT] * 1e9)


def agent_samples(run, eval_id, first_id=0, repeats=True):
    dice = random.Random(run)
    return (agent_sample(dice, eval_id, first_id + index, repeats) for index in range(50))


def agent_run(logs, run, method, repeats=True):
    samples = agent_samples(run, f"eval-{run}", repeats=repeats)
    return write_archive(logs / f"run-{run}.eval", f"eval-{run}", samples, method)


def run_with_copies(logs, run, size, copies):
    dice, eval_id = random.Random(run), f"eval-{run}"
    samples = [small_sample(dice, eval_id, index) for index in range(size)]
    bill = write_archive(logs / f"run-{run}.eval", eval_id, samples)
    for copy in range(copies):
        scored = [monitored(dice, sample) for sample in samples]
        write_archive(logs / f"run-{run}.monitored-{copy}.eval", eval_id, scored)
        bill += sum(round(sample["scores"]["monitor_action"]["metadata"]["cost_usd"] * 1e9) for sample in scored)
    return bill


def one_log(logs):
    samples = (sample for run in range(12) for sample in agent_samples(run, "eval", 50 * run))
    return write_archive(logs / "run.eval", "eval", samples)


def huge_sample(logs):
    dice = random.Random(0)
    sample = agent_sample(dice, "eval", 1)
    sample["messages"] = [{"role": "tool", "content": text(dice, 34_000)} for _ in range(20_000)]
    return write_archive(logs / "run.eval", "eval", [sample])


def huge_json(logs):
    dice, bill, count = random.Random(0), 0, 0
    with open(logs / "run.json", "wb") as file:
        file.write(encode(header("eval"))[:-1] + b',"samples":[')
        while file.tell() < 1e9:
            sample = agent_sample(dice, "eval", count)
            file.write((b"," if count else b"") + encode(sample))
            bill, count = bill + execution_cost(sample), count + 1
        file.write(b"]}")
    return bill


def each_run(write, runs, *settings):
    def write_all(logs):
        with Pool() as pool:
            return sum(pool.starmap(write, [(logs, run, *settings) for run in range(runs)]))

    return write_all


CORPORA = {
    "sweep": each_run(agent_run, 12, ZSTD),
    "unrepeated": each_run(agent_run, 12, ZSTD, False),
    "one-log": one_log,
    "deflate": each_run(agent_run, 12, DEFLATE),
    "tenfold": each_run(agent_run, 120, ZSTD),
    "huge-sample": huge_sample,
    "huge-json": huge_json,
    "small-20k": each_run(run_with_copies, 50, 100, 3),
    "small-200k": each_run(run_with_copies, 500, 100, 3),
    "copies-30": each_run(run_with_copies, 1, 200, 30),
    "copies-300": each_run(run_with_copies, 1, 200, 300),
}

if __name__ == "__main__":
    folder = Path(sys.argv[2])
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    (folder / "bill.txt").write_text(str(CORPORA[sys.argv[1]](folder / "logs")))
