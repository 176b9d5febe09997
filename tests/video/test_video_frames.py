"""Which frames video/ gives, in what order and at what times. It needs no GPU."""

import os
import socket
from typing import NamedTuple

import pytest
from clips import CODECS, RATE, clip, ffmpeg, packets, remuxed, resized_midway
from conftest import TEST_BIN, run

FILES = [(codec, "mp4") for codec in CODECS] + [
    ("h264", "mov"),
    ("h264-open", "mkv"),
    ("hevc-open", "mkv"),
    ("vp9", "webm"),
    ("av1", "webm"),
]


class Frame(NamedTuple):
    index: int
    number: int
    begin: float
    end: float
    width: int


def list_frames(source, decoders=1, every=1, seeks=(), **options):
    result = run(source, decoders, every, *seeks, program=TEST_BIN / "list_frames", **options)
    lines = result.stdout.splitlines()
    return [Frame(*map(float, line.split())) for line in lines], result.stderr


def numbers(frames):
    """Checks that each frame is the one that its index says."""
    assert [frame.index for frame in frames] == [frame.number for frame in frames]
    return [frame.number for frame in frames]


def in_container(codec, extension):
    return clip(codec) if extension == "mp4" else remuxed(clip(codec), extension)


@pytest.mark.parametrize("codec, extension", FILES)
def test_every_wanted_frame_comes_once_and_in_order(codec, extension):
    for decoders, every in [(1, 1), (3, 1), (1, 10), (2, 11), (1, 23)]:
        frames, said = list_frames(in_container(codec, extension), decoders, every)
        assert (numbers(frames), said) == (list(range(0, 40, every)), "")
        for frame in frames:
            times = (frame.index / RATE, (frame.index + 1) / RATE)
            assert (frame.begin, frame.end) == pytest.approx(times, abs=0.0015)


@pytest.mark.parametrize("codec, extension", FILES)
def test_a_seek_gives_the_frame_on_show_then(codec, extension):
    targets = [(17 * i) % 39 for i in range(39)]
    seeks = [(target + 0.5) / RATE for target in targets]
    frames, said = list_frames(in_container(codec, extension), seeks=[*seeks, -1, 99])
    expected = [number for target in targets for number in (target, target + 1)]
    assert ([frame.number for frame in frames], said) == ([*expected, 0, 1, 39], "")


@pytest.mark.parametrize("extension", ["mp4", "mkv"])
def test_a_variable_rate_keeps_its_times(extension):
    uneven = "setpts='(N+2*floor(N/5))/30/TB',"
    source = clip("h264", extension, filters=uneven, options="-vsync passthrough")
    frames, _ = list_frames(source)
    assert numbers(frames) == list(range(40))
    times = [(n + 2 * (n // 5)) / RATE for n in range(40)]
    assert [frame.begin for frame in frames] == pytest.approx(times, abs=0.001)
    assert [frame.end for frame in frames[:-1]] == [frame.begin for frame in frames[1:]]
    assert list_frames(source, seeks=[6.5 / RATE])[0][0].number == 4


def test_a_clip_trimmed_without_encoding_begins_where_it_was_cut():
    frames, said = list_frames(remuxed(clip(), "mp4", before="-ss 0.49"))
    assert [(frame.index, frame.number) for frame in frames] == [(i, 15 + i) for i in range(25)]
    assert (frames[0].begin, said) == (0, "")


def test_vp8s_hidden_frames_are_neither_counted_nor_missed(tmp_path):
    vp8 = f"-c:v libvpx -cpu-used 5 -auto-alt-ref 1 -lag-in-frames 16 -passlogfile {tmp_path}/log"
    for number in (1, 2):
        ffmpeg("-i", clip(), *vp8.split(), "-pass", number, source := tmp_path / "ride.webm")
    frames, said = list_frames(source)
    assert len(packets(source)) > 40 and (numbers(frames), said) == (list(range(40)), "")


def test_times_count_from_the_first_frame():
    source = remuxed(clip(), "mkv", after="-output_ts_offset 100")
    assert list_frames(source)[0][0].begin == 0
    assert list_frames(source, seeks=[1.01])[0][0].number == 30


@pytest.mark.parametrize("codec", ["h264", "hevc"])
@pytest.mark.parametrize("decoders", [1, 3])
def test_the_size_may_change(codec, decoders):
    frames, said = list_frames(resized_midway(codec, "mkv"), decoders)
    assert (numbers(frames), said) == (list(range(48)), "")
    assert [frame.width for frame in frames] == [320] * 24 + [480] * 24


@pytest.mark.parametrize("extension, flags", [("mp4", "-movflags faststart"), ("mkv", "")])
@pytest.mark.parametrize("packet, share", [(18, 0.5), (18, 0), (27, 0.5), (39, 0.5)])
def test_a_file_cut_short_gives_the_frames_that_are_whole(
    tmp_path, extension, flags, packet, share
):
    source = remuxed(clip(), extension, after=flags)
    offset, size = packets(source)[packet]
    (tmp_path / "cut").write_bytes(source.read_bytes()[: offset + int(size * share)])
    frames, said = list_frames(tmp_path / "cut")
    assert len(numbers(frames)) == packet
    assert "cut short or damaged after" in said and said.count("\n") == 1


@pytest.mark.parametrize("codec", ["h264", "hevc", "hevc-open", "vp9", "av1"])
@pytest.mark.parametrize("packet", [13, 17, 22])
def test_damage_costs_only_the_rest_of_its_group(tmp_path, codec, packet):
    offset, size = packets(clip(codec))[packet]
    data = bytearray(clip(codec).read_bytes())
    data[offset : offset + size] = b"\xff" * size
    (tmp_path / "damaged.mp4").write_bytes(data)
    frames, said = list_frames(tmp_path / "damaged.mp4")
    assert {*range(12), *range(24, 40)} <= set(numbers(frames)) < set(range(40))
    assert "cut short or damaged after" in said


@pytest.mark.parametrize("fault, every", [("cut", 1), ("cut", 99), ("damaged", 1), ("damaged", 7)])
def test_the_line_says_where_the_damage_is_whichever_frames_are_wanted(tmp_path, fault, every):
    source = remuxed(clip(), "mp4", after="-movflags faststart")
    offset, size = packets(source)[24]
    data = source.read_bytes()
    rest = b"" if fault == "cut" else b"\xff" * size + data[offset + size :]
    (tmp_path / "ride.mp4").write_bytes(data[:offset] + rest)
    assert "after 0.80 s" in list_frames(tmp_path / "ride.mp4", every=every)[1].splitlines()[0]


def test_frames_after_a_hole_in_the_container_keep_their_indices(tmp_path):
    source = remuxed(clip(), "mkv", after="-cluster_time_limit 100")
    data = bytearray(source.read_bytes())
    begin, end = packets(source)[15][0] - 8, packets(source)[19][0]
    data[begin:end] = bytes(end - begin)
    (tmp_path / "holed.mkv").write_bytes(data)
    frames, said = list_frames(tmp_path / "holed.mkv")
    assert {*range(12), *range(24, 40)} <= set(numbers(frames))
    assert "cut short or damaged after" in said


def through_pipe(source, **options):
    with os.popen(f"cat '{source}'") as pipe:
        return list_frames("-", stdin=pipe, **options)


@pytest.mark.parametrize(
    "extension, flags",
    [("mkv", ""), ("mp4", "-movflags faststart"), ("mp4", "-movflags frag_keyframe+empty_moov")],
)
def test_a_pipe_is_read(extension, flags):
    frames, said = through_pipe(remuxed(clip(), extension, after=flags), decoders=2)
    assert (numbers(frames), said) == (list(range(40)), "")


def test_an_mp4_with_its_index_last_cannot_be_piped():
    long_clip = remuxed(clip(), "mp4", before="-stream_loop 20")
    assert "faststart" in through_pipe(long_clip, status=1)[1]


def test_what_is_no_video_is_named(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", tmp_path / "sound.mp4")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.mp4").write_text("a note\n" * 99)
    (tmp_path / "unfinished.mp4").write_bytes(clip().read_bytes()[:9000])
    index = clip().read_bytes().rindex(b"moov")
    for length in (200, 400, 560):
        (tmp_path / f"{length}.mp4").write_bytes(clip().read_bytes()[: index + length])
    for name, cause in [
        *((f"{length}.mp4", "cut short within its index") for length in (200, 400, 560)),
        ("sound.mp4", "no video track"),
        ("empty.mp4", "it is empty"),
        ("text.mp4", "not an MP4, MOV, MKV or WebM"),
        ("unfinished.mp4", "cut short before its index"),
        ("absent.mp4", "No such file"),
    ]:
        said = list_frames(tmp_path / name, status=1)[1]
        assert name in said and cause in said and said.count("\n") == 1


def test_a_playlist_or_a_url_reaches_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/ride.mp4"
        hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"
        (tmp_path / "hls.mp4").write_text(hls)
        (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile ride.mp4\n")
        (tmp_path / "ride.mp4").write_bytes(clip().read_bytes())
        for name in [url, "hls.mp4", "list.mp4", "concat:ride.mp4", "file:ride.mp4"]:
            assert list_frames(name, status=1, cwd=tmp_path)[0] == []
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_name_that_looks_like_a_protocol_is_a_file(tmp_path):
    (tmp_path / "take:1 %d.mp4").write_bytes(clip().read_bytes())
    assert len(list_frames("take:1 %d.mp4", cwd=tmp_path)[0]) == 40
