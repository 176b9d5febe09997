"""What `skybridge gaps` makes of reformatted, foreign, damaged and hostile files."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import time
import unicodedata

import pytest
from conftest import PROGRAM
from made_captures import Export, event, interop_frames, write_trace

HOSTILE = 'a\x1b[2J\x1b]0;x\x07\r\n\x7f\x9b\u202e%s%n"é名😀'


@pytest.fixture
def trace(tmp_path):
    return write_trace(tmp_path / "trace.json", interop_frames(3))


@pytest.fixture
def export(tmp_path):
    made = Export(tmp_path / "made.sqlite")
    made.kernel("k", (1, 5))
    return made


def fails(skybridge, *arguments, status=1, **options):
    result = skybridge("gaps", *arguments, status=status, **options)
    assert result.stdout == ""
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    "save",
    [
        lambda events: json.dumps(events[::-1]),
        lambda events: "\ufeff" + json.dumps({"traceEvents": events}, indent="\t", sort_keys=True),
        lambda events: json.dumps(events, indent=1).replace("\n", "\r\n") + "\r\n",
        lambda events: json.dumps(events).replace("1000.125", "1.000125E+3"),
        lambda events: json.dumps({"a": [{}, [[]], None, True, -1e-9], "traceEvents": events}),
        lambda events: json.dumps([e | {"args": {"name": 1, "b": {"ts": "]"}}} for e in events]),
    ],
)
def test_reformatted_trace_reads_the_same(skybridge, trace, save):
    clean = skybridge("gaps", trace, "--json").stdout
    trace.write_bytes(save(interop_frames(3)).encode())
    assert skybridge("gaps", trace, "--json").stdout == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no capture; record with"),
        ("start,end\n1,2\n", "nsys profile --trace cuda"),
        ('{"name": "a package"}', "no GPU work; record with"),
        (json.dumps([event("range", "r", 0, 1)]), "no GPU work"),
        ('{"traceEvents": [\n{"ph": "X", "na', "cut short at line 2"),
        ("[\n{},\n{} {}]", "line 3: expected ',' or ']'"),
        ('[{"ph": "X", "cat": "cuda", "ts": 1}, {}]', '"ts" and "dur"'),
        ('[{"ts": 1e400}]', "a time within"),
        ('[{"dur": -1}]', "a duration"),
        ('{"a": ' + "[" * 100000, "less nesting"),
        ("SQLite format 3\0" + "x" * 200, "SQLite cannot read it"),
    ],
    ids=lambda text: text[:20].replace("\0", ""),
)
def test_bad_file_names_its_fault(skybridge, trace, content, cause):
    trace.write_text(content)
    assert cause in fails(skybridge, trace)


def test_database_without_gpu_work_says_what_to_pass(skybridge, tmp_path):
    other = sqlite3.connect(tmp_path / "other.db")
    other.execute("CREATE TABLE t (a)")
    other.close()
    assert "no capture" in fails(skybridge, tmp_path / "other.db")
    export = Export(tmp_path / "empty.sqlite")
    export.call("vkQueueSubmit", (1, 2))
    assert "--vulkan-gpu-workload" in fails(skybridge, export.write())


def test_damaged_exports_are_read_or_refused(export):
    for index in range(200):
        export.kernel(
            "k", (index * 9, index * 9 + 5), export.call("cuLaunchKernel", (index, index))
        )
    clean = export.write().read_bytes()
    rng = random.Random(1)
    for _ in range(30):
        damaged = bytearray(clean[: rng.choice([len(clean), rng.randrange(len(clean))])])
        for _ in range(5):
            damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        export.path.write_bytes(damaged)
        result = subprocess.run([PROGRAM, "gaps", export.path], capture_output=True, timeout=60)
        assert (result.returncode, len(result.stderr.splitlines())) in [(0, 0), (1, 1)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--range", "frmae"], "did you mean 'frame'?"),
        (["--range", "nothing like it"], "has 'frame', 'cubemap', 'skybox'"),
        (["--from", "12"], "not a time such as"),
        (["--to", "nanms"], "not a time such as"),
        (["--from", "9s"], "runs from 1.000ms to 2.600ms"),
        (["--gpu", "3"], "no work on a GPU '3'"),
    ],
)
def test_bad_options(skybridge, trace, arguments, cause):
    assert cause in fails(skybridge, trace, *arguments, status=2)


@pytest.mark.parametrize("view", ["summary", "timeline", "gaps", "json"])
@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_names_never_control_the_terminal(skybridge, export, trace, view, locale):
    export.add("TARGET_INFO_GPU", id=0, name=HOSTILE)
    export.kernel(HOSTILE, (100, 900), export.call(HOSTILE, (6, 90)))
    export.range(HOSTILE, (1, 900))
    write_trace(trace, [event(kind, HOSTILE, 0, 9) for kind in ("cuda", "range", "call")])
    for capture in (export.write(), trace):
        option = ["--json"] if view == "json" else ["--view", view]
        text = skybridge(
            "gaps", capture, "--range", HOSTILE, *option, env={"LC_ALL": locale}
        ).stdout
        assert {c for c in text if unicodedata.category(c) in ("Cc", "Cf")} <= {"\n", "\t"}
        if view == "json":
            assert json.loads(text)["work"][0]["name"] == HOSTILE
        else:
            assert 'a?[2J?]0;x??????%s%n"é名😀' in text


def install_nsys(folder, script):
    """Returns an environment in which `script`, if any, stands in for nsys."""
    (folder / "bin").mkdir()
    (folder / "scratch").mkdir()
    if script:
        (folder / "bin" / "nsys").write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
        (folder / "bin" / "nsys").chmod(0o755)
    return os.environ | {"PATH": str(folder / "bin"), "TMPDIR": str(folder / "scratch")}


def test_report_goes_through_nsys_export(skybridge, export, tmp_path):
    script = (
        'echo noise; [ "$1 $2 $3 $4" = "export --type sqlite --output" ] && tail -c +2 "$6" >"$5"'
    )
    env = install_nsys(tmp_path, script)
    name = "-a $(b); 'c'.nsys-rep"
    (tmp_path / name).write_bytes(b"!" + export.write().read_bytes())
    result = skybridge("gaps", "--json", "--", name, env=env, cwd=tmp_path)
    assert json.loads(result.stdout)["compute_ns"] == 4000
    assert not list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "not on PATH; where it is, run `nsys export --type sqlite`"),
        ("echo one; echo too new >&2; exit 3", "nsys exited with 3: too new"),
        ("true", "nsys exported nothing"),
    ],
)
def test_failed_export(skybridge, tmp_path, script, cause):
    (tmp_path / "a.nsys-rep").write_text("report")
    assert cause in fails(skybridge, tmp_path / "a.nsys-rep", env=install_nsys(tmp_path, script))
    assert not list((tmp_path / "scratch").iterdir())


def test_ctrl_c_ends_the_export_and_leaves_nothing(tmp_path):
    env = install_nsys(tmp_path, 'touch "$5"; sleep 600')
    (tmp_path / "a.nsys-rep").write_text("report")
    command = [PROGRAM, "gaps", tmp_path / "a.nsys-rep"]
    process = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not list(tmp_path.glob("scratch/*/*.sqlite")):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[1] == "skybridge: interrupted\n"
    assert process.returncode == 1
    assert not list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize("writable", [True, False], ids=["writable", "read-only"])
@pytest.mark.parametrize("with_log", [False, True], ids=["closed", "with-its-log"])
def test_a_capture_in_wal_mode(skybridge, export, tmp_path, with_log, writable):
    folder = tmp_path / "shared é空 100%41 #?"
    folder.mkdir()
    database = sqlite3.connect(export.write())
    database.execute("PRAGMA journal_mode=WAL")
    database.execute("UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET end = 9000")
    database.commit()
    if not with_log:
        database.close()
    for suffix in ["", "-wal"][: 1 + with_log]:
        shutil.copy(f"{export.path}{suffix}", folder)
    database.close()
    before = {file: file.read_bytes() for file in folder.iterdir()}

    command = [PROGRAM, "gaps", "--json", folder / export.path.name]
    if os.geteuid() == 0:  # who could write there all the same
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all", *command]
    folder.chmod(0o755 if writable else 0o555)
    result = skybridge(*command[1:], program=command[0])
    folder.chmod(0o755)
    assert json.loads(result.stdout)["busy_ns"] == 8000
    assert before == {
        file: file.read_bytes() for file in folder.iterdir() if file.suffix != ".sqlite-shm"
    }
