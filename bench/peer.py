"""What a user would write: native decompression, json.loads on each sample, and a sum. It checks no CRC for zstd.

peer.py FOLDER prints the total. peer.py FOLDER FILE writes the samples' zstd frames to FILE instead, for `zstd -d`.
"""

import json
import struct
import sys
import zipfile
from pathlib import Path

import zstandard


def members(folder):
    for path in sorted(Path(folder).glob("*.eval")):
        with zipfile.ZipFile(path) as archive, open(path, "rb") as file:
            for info in archive.infolist():
                if info.filename.startswith("samples/"):
                    yield archive, file, info


def packed(file, info):
    file.seek(info.header_offset + 26)
    file.seek(sum(struct.unpack("<2H", file.read(4))), 1)
    return file.read(info.compress_size)


def total(folder):
    decoder, costs = zstandard.ZstdDecompressor(), {}
    for archive, file, info in members(folder):
        is_zstd = info.compress_type == 93
        sample = json.loads(decoder.decompress(packed(file, info), info.file_size) if is_zstd else archive.read(info))
        costs[sample["uuid"]] = sum(sample["metadata"]["control_tower_costs"]["actual"].values())
    return sum(costs.values())


if len(sys.argv) > 2:
    with open(sys.argv[2], "wb") as frames:
        frames.writelines(packed(file, info) for _, file, info in members(sys.argv[1]))
else:
    print(total(sys.argv[1]))
