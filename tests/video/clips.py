"""Small clips with each frame's number in its pixels, and what ffmpeg decodes them to.

A GPU host may have no encoder. Run the tests elsewhere first with SKYBRIDGE_TEST_CLIPS naming a
folder, which then holds every clip, and bring that along.
"""

import atexit
import functools
import hashlib
import os
import re
import shutil
import struct
import subprocess
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, without_quarantine

WIDTH, HEIGHT, RATE = 320, 160, 30  # NVDEC takes no HEVC below 144 high
ONE_THREAD = {"LP_NUM_THREADS": "0"}  # on such pictures, lavapipe's threads only add cost
TRAVELS = "SKYBRIDGE_TEST_CLIPS" in os.environ

X264 = "-c:v libx264 -preset veryfast -crf 14 -x264-params keyint=12:bframes=3:b-adapt=0:scenecut=0"
X265 = (
    "-c:v libx265 -preset ultrafast -crf 14 "
    "-x265-params log-level=error:pools=none:keyint=12:min-keyint=12:bframes=4:b-adapt=0"
)
CODECS = {
    "h264": X264,
    "h264-open": X264 + ":open-gop=1",
    "hevc": X265 + ":open-gop=0",
    "hevc-open": X265 + ":open-gop=1",
    "vp9": "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 14 -b:v 0 -g 12",
    "av1": "-c:v libaom-av1 -usage realtime -cpu-used 8 -crf 14 -g 12",
}
MATRICES = {"601": "smpte170m", "709": "bt709", "2020": "bt2020nc"}


def ffmpeg(*arguments, feed=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=feed, stdout=subprocess.PIPE, check=True).stdout


@functools.cache
def folder():
    if TRAVELS:
        return Path(os.environ["SKYBRIDGE_TEST_CLIPS"]).resolve()
    made = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, made)
    return Path(made)


def kept(recipe, extension, make):
    """The file of that recipe, which make(path) writes if it is not there yet."""
    path = folder() / f"{hashlib.sha1(repr(recipe).encode()).hexdigest()[:12]}.{extension}"
    if not path.exists():
        part = path.with_name(f"{os.getpid()}.{path.name}")
        make(part)
        part.rename(path)
    return path


def picture(number, width=WIDTH, height=HEIGHT):
    """Smooth, strong colours, under eight stripes along the horizon that spell the number."""
    u, v = (np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height
    turn = 2 * np.pi * (u + number / 50)
    rgb = np.empty((height, width, 3))
    for channel, wave in enumerate([np.sin(turn), np.cos(np.pi * v)[:, None], np.cos(2 * turn)]):
        rgb[..., channel] = 0.5 + 0.4 * wave
    rgb[np.abs(v - 0.5) < 0.1] = 0.15 + 0.7 * (number >> (u[:, None] * 8).astype(int) & 1)
    return rgb


def number_in(panorama):
    """The number in a panorama of 8-bit codes."""
    height, width = panorama.shape[:2]
    bits = panorama[height // 2, (2 * np.arange(8) + 1) * width // 16, 1] > 127
    return int(bits @ (1 << np.arange(8)))


def encode(path, pictures, codec, options="", filters="", matrix="709", full=False, bits=8):
    height, width = pictures[0].shape[:2]
    span = "pc" if full else "tv"
    coefficients = MATRICES[matrix].removesuffix("nc")  # as the filter of FFmpeg 7 names them
    ffmpeg(
        *f"-f rawvideo -pix_fmt rgb48le -s {width}x{height} -r {RATE} -i -".split(),
        *["-vf", f"{filters}scale=out_color_matrix={coefficients}:out_range={span}"],
        *f"-pix_fmt yuv420p{'10le' * (bits == 10)} -colorspace {MATRICES[matrix]}".split(),
        *f"-color_range {span} {CODECS[codec]} {options}".split(),
        path,
        feed=b"".join((p * 65535 + 0.5).astype("<u2").tobytes() for p in pictures),
    )


def clip(codec="h264", extension="mp4", frames=40, first=0, size=(WIDTH, HEIGHT), **how):
    if codec == "av1":
        require_av1()

    def make(path):
        encode(path, [picture(first + i, *size) for i in range(frames)], codec, **how)

    return kept((codec, frames, first, size, sorted(how.items())), extension, make)


def still(name, pixels, extension="mp4", codec="h264", **how):
    """Two frames of these pixels, from 0 to 1. The name stands for them."""
    recipe = (name, codec, sorted(how.items()))
    return kept(recipe, extension, lambda path: encode(path, [pixels] * 2, codec, **how))


def remuxed(source, extension, before="", after=""):
    def make(path):
        ffmpeg(*before.split(), "-i", source, "-c", "copy", *after.split(), path)

    return kept((source.name, before, after), extension, make)


def resized_midway(codec, extension):
    """24 frames, and then 24 that are half as large again."""

    def make(path):
        parts = [clip(codec, "ts", 24), clip(codec, "ts", 24, 24, (480, 240))]
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as listing:
            listing.writelines(f"file '{part}'\n" for part in parts)
            listing.flush()
            ffmpeg("-f", "concat", "-safe", 0, "-i", listing.name, "-c", "copy", path)

    return kept(("resized", codec), extension, make)


@functools.lru_cache(4)
def through_zscale(source, size, options, kind):
    """Every frame by ffmpeg, whose zscale follows all of a stream's tags."""

    def make(path):
        filters = f"zscale=f=bilinear{options},format={'gbrp' if kind == 'u1' else 'gbrpf32le'}"
        raw = ffmpeg("-i", source, *f"-vsync passthrough -vf {filters} -f rawvideo -".split())
        if kind != "u1":
            raw = np.frombuffer(raw, "<f4").clip(0).astype(kind).tobytes()
        path.write_bytes(zlib.compress(raw, int(TRAVELS)))

    raw = zlib.decompress(kept((source.name, options), "z", make).read_bytes())
    planes = np.frombuffer(raw, kind).reshape(-1, 3, size[1], size[0])
    return np.stack(
        [planes[:, i] for i in (2, 0, 1)], axis=-1, dtype="i2" if kind == "u1" else float
    )


def decoded(source, size=(WIDTH, HEIGHT), options=""):
    """In 8-bit codes."""
    return through_zscale(source, size, options, "u1")


def decoded_light(source):
    """With sRGB's primaries, and 203 nits for 1."""
    return through_zscale(source, (WIDTH, HEIGHT), ":t=linear:npl=203:p=709:agamma=0", "<f2")


def box(kind, *parts):
    body = b"".join(parts)
    return struct.pack(">I4s", 8 + len(body), kind) + body


def with_boxes(source, path, stereo=None, pose=(0, 0, 0), bounds=(0, 0, 0, 0), kind=b"equi"):
    """An H.264 MP4 with the boxes of Spherical Video V2. Bounds are top, bottom, left and right."""
    pose_box = box(b"prhd", struct.pack(">I3i", 0, *(round(angle * 65536) for angle in pose)))
    bounds_box = box(kind, struct.pack(">5I", 0, *(round(side * 2**32) for side in bounds)))
    added = box(b"sv3d", box(b"svhd", bytes(5)), box(b"proj", pose_box, bounds_box))
    if stereo is not None:
        added = box(b"st3d", bytes([0, 0, 0, 0, stereo])) + added
    data = bytearray(source.read_bytes())
    at = data.rindex(b"moov")  # it follows the frames, so their offsets hold
    for name in [b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"]:
        at = data.index(name, at)
        (size,) = struct.unpack_from(">I", data, at - 4)
        struct.pack_into(">I", data, at - 4, size + len(added))
    path.write_bytes(data[: at - 4 + size] + added + data[at - 4 + size :])
    return path


def packets(source):
    """The offset and the size in bytes of each packet, in the order of decoding."""

    def make(path):
        query = "-v error -select_streams v -show_entries packet=pos,size -of csv=p=0"
        path.write_bytes(subprocess.check_output(["ffprobe", *query.split(), source]))

    lines = kept((source.name, "packets"), "csv", make).read_text().split()
    return [(int(line.split(",")[1]), int(line.split(",")[0])) for line in lines]


def sampler(rays, height, width):
    """The CPU's reference: what lies along each ray, by bilinear taps in double precision."""
    x, y, z = np.moveaxis(rays, -1, 0)
    column = (0.5 + np.arctan2(x, z) / (2 * np.pi)) * width - 0.5
    row = np.clip((0.5 - np.arctan2(y, np.hypot(x, z)) / np.pi) * height - 0.5, 0, height - 1)
    left, top = np.floor(column).astype(int), np.minimum(row.astype(int), height - 2)
    across, down = (np.stack([part] * 3, axis=-1) for part in (column - left, row - top))
    taps = [
        (r * width + c % width, share_down * share_across)
        for r, share_down in [(top, 1 - down), (top + 1, down)]
        for c, share_across in [(left, 1 - across), (left + 1, across)]
    ]

    def of(panorama):
        assert panorama.shape == (height, width, 3)
        pixels = panorama.reshape(-1, 3)
        return sum(pixels.take(index, axis=0) * weight for index, weight in taps)

    return of


def sample(panorama, rays):
    return sampler(rays, *panorama.shape[:2])(panorama)


def growth_mb(*arguments):
    """Of the program's memory over the second half of one run, in time or, if it has any, in
    output. Drivers start and compile in the first."""
    environment = without_quarantine() | ONE_THREAD
    command = [PROGRAM, *map(str, arguments)]
    sizes_kb = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        while process.stdout.read(1 << 17) if arguments[-1] == "-" else process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            sizes_kb += map(int, re.findall(r"VmRSS:\s*(\d+)", status))
            time.sleep(0.03)
    assert process.returncode == 0
    middle = len(sizes_kb) // 2
    return (max(sizes_kb[middle:]) - sizes_kb[middle]) / 1024


def require_av1():
    """An H100's NVDEC has no AV1, and a small FFmpeg no decoder of its own."""
    decoders = subprocess.getoutput("ffmpeg -v error -decoders")
    if "libdav1d" not in decoders and "libaom" not in decoders:
        pytest.skip("this FFmpeg cannot decode AV1 on the CPU")
