"""No file is lost: what may be replaced, how, and what others do to files meanwhile."""

import json
import os
import signal
import socket
import stat
import struct
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, TEST_BIN, limit_file_size, run
from cubes import FACES, NEAREST, convert, load, nearest_cube, noise, save, split_strip
from numpy.testing import assert_array_equal
from PIL import Image

STRIPS = ["--layout", "strip", *NEAREST]


@pytest.fixture(autouse=True)
def pixels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("in")
    panoramas = [noise(32, 64, seed=i) for i in range(3)]
    for i, panorama in enumerate(panoramas):
        save(f"in/{i}.png", panorama)
    return panoramas


def assert_cube(path, panorama):
    assert_array_equal(split_strip(load(path)), nearest_cube(panorama))


def contents():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen([PROGRAM, *map(str, arguments)], text=True, **pipes)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.002)


@pytest.mark.parametrize(
    "command, words",
    [
        ("convert --trace in/0.png in/1.png in/2.png -o out/{name}.png", "is a picture"),
        ("convert in -o out/{name}.png --trace nameless", "is a picture"),
        ("convert in -o out/{name}.png --trace damaged.hdr", "is a picture"),
        ("convert in -o out/{name}.png --trace movie.mp4", "is not text"),
        ("convert in -o out/{name}.png --trace grey.y4m", "is not text"),
        ("convert in -o out/{name}.png --trace white.ppm", "is not text"),
        ("convert in/0.png -o hard.png", "is an input"),
        ("convert in/0.png -o new.png --trace dangling", "would overwrite the output"),
        ("convert in/0.png in/0.png -o in/{name}.png --skip-existing", "is an input"),
        ("view --headless in/0.png --screenshot in/0.png", "is an input"),
        ("view --headless in/0.png --screenshot hard.png", "is an input"),
        ("view --headless in --screenshot in/2.png", "is an input"),
        ("view --headless in/0.png --trace in/0.png", "is an input"),
        ("view --headless --trace in/0.png", "is a picture"),
        ("view --headless --trace new.png --screenshot new.png", "would overwrite the output"),
        ("bench in/0.png --svg in/0.png", "is an input"),
        ("bench --svg in/0.png", "is a picture"),
    ],
)
def test_no_command_overwrites_a_panorama(command, words):
    os.link("in/0.png", "hard.png")
    save("nameless", noise(2, 4), format="png")
    os.symlink("new.png", "dangling")
    Path("damaged.hdr").write_text("no header")
    Path("movie.mp4").write_bytes(b"\0\0\0\x18ftypisom")
    Path("grey.y4m").write_bytes(b"YUV4MPEG2 W128 H64\nFRAME\n" + b"~" * 8192 + b"\x80" * 4096)
    save("white.ppm", noise(2, 4) | 255)
    before = contents()
    [line] = run(*command.split(), status=2).stderr.splitlines()
    assert words in line and contents() == before


@pytest.fixture
def video(pixels):
    subprocess.run(["ffmpeg", "-v", "error", "-i", "in/%d.png", "v.mp4"], check=True)
    return Path("v.mp4").read_bytes()


def test_no_later_frame_overwrites_its_video(video):
    os.symlink("v.mp4", "000002.png")
    for options in [], ["--skip-existing"]:
        result = convert("v.mp4", "-o", "{frame}.png", *options, status=2)
        assert "v.mp4 is an input" in result.stderr and Path("v.mp4").read_bytes() == video


def test_a_trace_replaces_a_trace():
    Path("trace.json").write_text('{"traceEvents": [], "name": "%s"}' % ("é\ufffd" * 2000))
    convert("in/0.png", "-o", "out.png", "--trace", "trace.json")
    assert "decode" in Path("trace.json").read_text()


def test_a_trace_is_added_to_a_log():
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        process = start("convert", "in/0.png", "-o", "o.png", "--trace", "/dev/stderr", stderr=log)
        process.communicate()
    first, trace = Path("log").read_text().split("\n", 1)
    assert (process.returncode, first) == (0, "earlier") and json.loads(trace)["traceEvents"]


def test_standard_output_may_be_a_socket_but_not_closed():
    arguments = ["in/0.png", "-o", "o.png", "--trace", "/dev/stdout"]
    ours, theirs = socket.socketpair()  # as Node.js and systemd give
    with ours, theirs, start("convert", *arguments, stdout=theirs) as process:
        theirs.close()
        said = ours.makefile().read()
    trace, end = json.JSONDecoder().raw_decode(said)
    assert process.returncode == 0 and trace["traceEvents"] and "Wrote o.png" in said[end:]
    result = convert(*arguments, status=1, preexec_fn=lambda: os.close(1))
    assert "cannot write /dev/stdout" in result.stderr


def test_processes_with_one_id_share_a_folder():
    container = ["unshare", "--map-root-user", "--pid", "--fork"]
    if subprocess.run([*container, "true"], capture_output=True, check=False).returncode:
        pytest.skip("this user cannot make a namespace")
    panoramas = {name: noise(256, 512, seed=ord(name)) for name in "ab"}
    for name, panorama in panoramas.items():
        os.mkdir(name)
        save(f"{name}/{name}0.png", panorama)
        for i in range(1, 100):
            os.link(f"{name}/{name}0.png", f"{name}/{name}{i}.png")
    command = [*container, PROGRAM, "convert", "-o", "out/{name}.png", *map(str, STRIPS)]
    processes = [subprocess.Popen([*command, name]) for name in panoramas]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(os.listdir("out")) == 200
    for name, panorama in panoramas.items():
        assert_cube(f"out/{name}0.png", panorama)
        assert len({file.read_bytes() for file in Path("out").glob(f"{name}*")}) == 1


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_owner(pixels, mode):
    Path("out.png").touch()
    os.chmod("out.png", mode)
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown("out.png", *owner)
    convert("in/0.png", "-o", "out.png", *STRIPS, umask=0o022)
    status = os.stat("out.png")
    assert (stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid) == (mode, *owner)
    assert_cube("out.png", pixels[0])


def test_a_replaced_file_keeps_its_access_list():
    # The owner and user 1234 may write. The group may do nothing, though the mode reads 0660.
    entries = [(1, 6, -1), (2, 6, 1234), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    Path("out.png").touch()
    try:
        os.setxattr("out.png", "system.posix_acl_access", acl)
    except OSError:
        pytest.skip("this file system has no access lists")
    convert("in/0.png", "-o", "out.png")
    assert os.getxattr("out.png", "system.posix_acl_access") == acl


def test_a_new_file_follows_the_umask():
    convert("in/0.png", "-o", "out.png", umask=0o027)
    assert stat.S_IMODE(os.stat("out.png").st_mode) == 0o640


@pytest.mark.parametrize(
    "command",
    [
        "convert in/0.png --json -o {face}.png",
        "convert in/0.png -o out.png --trace kept.json",
        "view --headless --frames 999999999 --screenshot nz.png",
        "bench --svg kept.svg",
    ],
)
def test_a_read_only_file_is_refused_before_the_work(command):
    file = Path(command.split()[-1].replace("{face}", "nz"))
    file.write_text("kept")
    file.chmod(0o444)
    before = contents()
    result = run(*command.split(), status=1, timeout=30)
    assert result.stderr == f"skybridge: cannot write {file}: the file is read-only\n"
    assert contents() == before and "device" not in result.stdout


def test_a_link_to_nothing_is_written_through(pixels):
    os.mkdir("store")
    os.symlink("store/second.png", "out.png")
    os.symlink("cube.png", "store/second.png")
    convert("in/0.png", "-o", "out.png", *STRIPS)
    assert os.path.islink("out.png") and os.path.islink("store/second.png")
    assert_cube("store/cube.png", pixels[0])


@pytest.mark.parametrize("target, words", [("gone/a.png", "No such"), ("out.png", "Too many")])
def test_a_link_that_cannot_be_followed_stays(target, words):
    os.symlink(target, "out.png")
    assert words in convert("in/0.png", "-o", "out.png", status=1).stderr
    assert os.readlink("out.png") == target


def test_the_bytes_reach_the_disk_before_the_name():
    result = convert("in", "-o", "out/{name}.png", program=TEST_BIN / "skybridge_watched")
    calls = [line.split() for line in result.stderr.splitlines()]
    renamed = [call for call in calls if call[0] == "rename"]
    assert {int(call[2]) for call in renamed} == {f.stat().st_size for f in Path("out").iterdir()}
    assert all(["fsync", *call[1:]] in calls[: calls.index(call)] for call in renamed)


def test_an_empty_output_is_made_again(pixels):
    os.mkdir("out")
    Path("out/1.png").touch()
    convert("in", "-o", "out/{name}.png", "--skip-existing", *STRIPS)
    assert_cube("out/1.png", pixels[1])


@pytest.mark.parametrize("extension", ["png", "jpg", "hdr", "exr", "ktx2", "dds", "json"])
def test_an_unfinished_output_is_made_again(extension):
    for i in range(3, 7):
        os.link("in/0.png", f"in/{i}.png")
    arguments = ["in", "-o", f"out/{{name}}.{extension}", "--skip-existing", "--json"]
    arguments += ["--to", "irradiance"] if extension == "json" else []
    convert(*arguments)
    whole = contents()
    files = sorted(Path("out").iterdir())
    sizes = [file.stat().st_size for file in files]
    for file, size in zip(files, [12, 200, sizes[2] // 2, sizes[3] - 2], strict=False):
        os.truncate(file, size)
    files[4].write_bytes(bytes(sizes[4]))  # the length reached the disk, and the bytes did not
    whole[files[5]] += b"added by another program"
    files[5].write_bytes(whole[files[5]])
    statuses = [file["status"] for file in json.loads(convert(*arguments).stdout)["files"]]
    assert statuses == ["converted"] * 5 + ["skipped"] * 2 and contents() == whole


def test_a_jpeg_that_lacks_a_sector_is_made_again():
    for i in range(3, 6):
        os.link("in/0.png", f"in/{i}.png")
    arguments = ["in", "-o", "out/{name}.jpg", "--size", 128, "--skip-existing", "--json"]
    convert(*arguments)
    whole = contents()
    files = sorted(Path("out").iterdir())
    for file, share in zip(files, [0, 0.5, 0.999], strict=False):
        damaged = bytearray(whole[file])
        start = 512 * (2 + int(share * (len(damaged) // 512 - 2)))
        damaged[start : start + 512] = bytes(512)
        file.write_bytes(damaged)
    padding = b"\xff\xef\x10\x02" + bytes(0x1000)  # as a program that adds metadata leaves
    whole[files[3]] = whole[files[3]][:2] + padding + whole[files[3]][2:]
    whole[files[4]] += bytes(0x1000)
    for file in files[3:]:
        file.write_bytes(whole[file])
    statuses = [file["status"] for file in json.loads(convert(*arguments).stdout)["files"]]
    assert statuses == ["converted"] * 3 + ["skipped"] * 3 and contents() == whole


def test_a_jpeg_is_judged_by_its_scan_alone():
    arguments = ["in", "-o", "out/{name}.jpg", "--size", 128, "--skip-existing", "--json"]
    convert(*arguments, "--quality", 6)
    cut, headless, flat = sorted(Path("out").iterdir())
    whole = cut.read_bytes()
    assert b"\xff\xd9" in whole[: whole.index(b"\xff\xda")]  # among the quantisers
    cut.write_bytes(whole[:-100])
    headless.write_bytes(whole[:512] + bytes(512) + whole[1024:])
    Image.new("RGB", (1024, 1024), "gray").save(flat, optimize=True)
    assert bytes(1024) in flat.read_bytes()
    statuses = [file["status"] for file in json.loads(convert(*arguments).stdout)["files"]]
    assert statuses == ["converted", "converted", "skipped"]


@pytest.mark.parametrize("as_folder", [True, False], ids=["folder", "glob"])
def test_resuming_beside_the_inputs(pixels, as_folder):
    def resume(*options, status=0):
        inputs = ["in"] if as_folder else sorted(Path("in").iterdir())
        return convert(*inputs, "-o", "in/{name}_{face}.png", "--json", *options, status=status)

    resume("--skip-existing")
    whole = contents()
    os.remove("in/1_ny.png")
    os.truncate("in/2_px.png", 0)
    os.truncate("in/2_py.png", 100)
    assert "is an input" in resume(status=2).stderr
    result = resume("--skip-existing")
    statuses = [file["status"] for file in json.loads(result.stdout)["files"]]
    assert statuses == ["skipped", "converted", "converted"]
    assert "left out 17 inputs" in result.stderr and contents() == whole


def test_resuming_keeps_a_panorama_that_is_named_like_an_output(pixels):
    os.rename("in/1.png", "in/0_px.png")
    convert("in", "-o", "in/{name}_{face}.png", "--skip-existing")
    assert_array_equal(load("in/0_px.png"), pixels[1])
    assert all(os.path.exists(f"in/0_{face}.png") for face in FACES)


@pytest.mark.parametrize("size_change", ["shortened", "same"])
def test_an_input_that_is_rewritten_fails_alone(pixels, size_change):
    os.remove("in/1.png")
    save("in/1.tif", noise(256, 512))
    program = TEST_BIN / "skybridge_watched"
    env = {"REWRITE": "in/1.tif", "REWRITE_AS": size_change}
    result = convert("in", "-o", "out/{name}.png", *STRIPS, program=program, env=env, status=1)
    assert "cannot read in/1.tif: the file changed while it was being read" in result.stderr
    assert sorted(os.listdir("out")) == ["0.png", "2.png"]
    assert_cube("out/2.png", pixels[2])


@pytest.mark.parametrize("closed", [[2], [0, 1, 2]], ids=["stderr", "all"])
def test_closed_streams_take_no_file(pixels, closed):
    save("in/odd.png", noise(8, 12))  # which earns a warning
    arguments = ["in", "-o", "out/{name}.png", "--trace", "trace.json", *STRIPS]
    convert(*arguments, status=int(1 in closed), preexec_fn=lambda: list(map(os.close, closed)))
    assert json.loads(Path("trace.json").read_text())["traceEvents"]
    assert_cube("out/0.png", pixels[0])


def test_a_batch_outlives_the_reader_of_its_messages():
    save("in/0.png", noise(8, 12))
    reader, writer = os.pipe()
    os.close(reader)
    process = start("convert", "in", "-o", "out/{name}.png", stdout=writer, stderr=writer)
    os.close(writer)
    assert process.wait() == -signal.SIGPIPE  # for the summary, as `| head` expects
    assert sorted(os.listdir("out")) == ["0.png", "1.png", "2.png"]


@pytest.mark.parametrize(
    "command",
    ["convert big.png -o out.dds", "view big.png --headless --frames 1 --screenshot out.png"],
)
def test_a_limit_on_file_size_keeps_the_trace(command):
    limited = limit_file_size(100_000)
    save("big.png", noise(256, 512))
    result = run(*command.split(), "--trace", "trace.json", status=1, **limited)
    assert "File too large" in result.stderr
    assert sorted(os.listdir()) == ["big.png", "in", "trace.json"]
    assert json.loads(Path("trace.json").read_text())["traceEvents"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP], ids=["ctrl-c", "hang-up"])
@pytest.mark.parametrize("opened", [True, False], ids=["unread", "unopened"])
def test_a_stop_ends_the_wait_for_a_pipe(stop, opened):
    os.mkdir("out")
    os.mkfifo("out/0.dds")
    readers = [os.open("out/0.dds", os.O_RDONLY | os.O_NONBLOCK)] if opened else []
    command = ["convert", "in", "-o", "out/{name}.dds", "--size", 256, "--trace", "trace.json"]
    process = start(*command, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL))  # under nohup
    try:
        wait_for(lambda: os.path.exists("out/2.dds"))
        process.send_signal(stop)
        assert process.communicate(timeout=20)[1] == "skybridge: interrupted\n"
    finally:
        process.kill()
        list(map(os.close, readers))
    assert process.returncode == 1 and "encode" in Path("trace.json").read_text()
    assert not list(Path().rglob(".skybridge*"))


def test_ctrl_c_ends_the_wait_for_standard_output():
    missing = [f"missing-{i}.png" for i in range(2000)]
    with open("said", "w") as said:
        process = start("convert", *missing, "-o", "{name}.jpg", "--json", stderr=said)
    with process:
        try:
            process.stdout.read(1)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 1
        finally:
            process.kill()
    assert Path("said").read_text().endswith("standard output: interrupted\n")


@pytest.mark.parametrize("kind", ["pipe", "socket"])
def test_ctrl_c_ends_y4m_that_no_one_reads(video, kind):
    ours, theirs = os.pipe() if kind == "pipe" else [end.detach() for end in socket.socketpair()]
    with start("convert", "v.mp4", "-o", "-", "--size", 320, *NEAREST, stdout=theirs) as process:
        try:
            os.close(theirs)
            os.read(ours, 1)  # the first frame is being written, and is more than either holds
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=20)[1].endswith("skybridge: interrupted\n")
        finally:
            process.kill()
            os.close(ours)
    assert process.returncode == 1
