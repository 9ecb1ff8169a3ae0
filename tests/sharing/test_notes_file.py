"""Nothing is lost."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import fairwidgets as fw

WRITER = """
import sys, fairwidgets as fw
path, name, notes, padding = sys.argv[1:]
audit = fw.Audit(score=[0.2, 0.8], group=["a", "b"], notes=path)
print("ready", flush=True)
input()
for number in range(int(notes)):
    audit.annotate(f"{name}{number}" + " " * int(padding))
    print(number, flush=True)
"""
# Stops for good with half of the second write on disk, which no kill from outside is sure to hit.
STALLED = """
import os
writes = []
def stall(descriptor):
    writes.append(descriptor)
    if len(writes) == 2:
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
        print("stalled", flush=True)
        input()
os.fsync = stall
"""


def texts(audit):
    return [note.text.strip() for note in audit.notes]


@pytest.fixture
def writer(path):
    started = []

    def start(name, notes, padding=0, prelude=""):
        command = [sys.executable, "-c", prelude + WRITER, path, name, str(notes), str(padding)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        started.append(subprocess.Popen(command, **pipes))
        assert started[-1].stdout.readline() == "ready\n"
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def test_two_audits_see_and_keep_each_others_changes(build, path):
    first, second = build(notes=path), build(notes=path)
    a = first.annotate("a")
    second.annotate("b")
    first.annotate("c")
    second.notes.edit(a, "A")
    first.notes.delete(1)
    assert texts(first) == texts(second) == ["A", "c"]


def test_threads_lose_nothing(build, path):
    audits = [build(notes=path), build(notes=path)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: audits[n % 2].annotate(str(n)), range(24)))
    assert sorted(map(int, texts(build(notes=path)))) == list(range(24))


def test_two_processes_lose_nothing(build, path, writer):
    processes = [writer(name, 25) for name in "ab"]
    for process in processes:
        process.stdin.write("\n")
    assert [process.wait() for process in processes] == [0, 0]
    assert sorted(texts(build(notes=path))) == sorted(f"{w}{n}" for w in "ab" for n in range(25))


def test_a_writer_killed_at_full_speed_leaves_every_confirmed_note(build, path, writer):
    process = writer("n", 100_000, padding=200_000)
    process.stdin.write("\n")
    for _ in range(8):
        process.stdout.readline()
        json.loads(path.read_bytes())
    process.kill()
    process.wait()
    found = texts(build(notes=path))
    assert len(found) >= 8
    assert found == [f"n{number}" for number in range(len(found))]


def test_a_writer_killed_halfway_leaves_the_file_whole_and_unlocked(build, path, writer):
    process = writer("n", 2, prelude=STALLED)
    process.stdin.write("\n")
    assert [process.stdout.readline() for _ in range(2)] == ["0\n", "stalled\n"]
    process.kill()
    process.wait()
    build(notes=path).annotate("next")
    assert texts(build(notes=path)) == ["n0", "next"]


def test_a_failed_write_raises_and_hands_the_text_back(build, path, monkeypatch):
    audit = build(notes=path)
    audit.annotate("a")

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match=r"No space left.*not saved: A long thought"):
            audit.annotate("A long thought")
    assert texts(audit) == texts(build(notes=path)) == ["a"]
    assert not list(path.parent.glob("*.tmp"))


SPOILERS = {
    "cut short": (lambda text: text[:-30], "damaged"),
    "newer": (lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade"),
    "no version": (lambda text: text.replace('"version": 1', '"version": "1"'), "damaged"),
    "field lost": (lambda text: text.replace('"cutoffs"', '"x"'), "note 1.*cutoffs"),
    "field twice": (lambda text: text.replace('"author"', '"text"'), "twice"),
    "bad time": (lambda text: text.replace('"time": "', '"time": "at '), "note 1"),
    "not a number": (lambda text: text.replace("0.95", "NaN"), "finite"),
    "other json": (lambda _: '{"cells": []}', "not a notes file"),
    "a table": (lambda _: "a,b\n1,2\n", "not a notes file"),
}


@pytest.mark.parametrize(("spoil", "message"), SPOILERS.values(), ids=SPOILERS)
def test_a_damaged_or_newer_file_is_refused_and_never_overwritten(build, path, spoil, message):
    audit = build(notes=path)
    audit.annotate("a")
    path.write_text(spoilt := spoil(path.read_text()))
    for attempt in (lambda: build(notes=path), lambda: audit.annotate("b"), lambda: texts(audit)):
        with pytest.raises(fw.InputError, match=message):
            attempt()
    for export in (build().save, build().to_html):
        with pytest.raises(fw.InputError, match="left as it is"):
            export(path)
    assert path.read_text() == spoilt
    assert [entry["text"] for entry in audit._coordinator.notes.entries()] == ["a"]
    assert audit._coordinator.notes.problem


def test_exports_never_take_the_place_of_a_notes_file(build, path):
    audit = build(notes=path)
    for export in (audit.save, audit.to_html):
        with pytest.raises(fw.InputError, match="notes file"):
            export(path)
    audit.annotate("a")
    for export in (build().save, build().to_html):
        with pytest.raises(fw.InputError, match="left as it is"):
            export(path)
    assert texts(build(notes=path)) == ["a"]


def test_unknown_fields_survive_every_change(build, path):
    audit = build(notes=path)
    note = audit.annotate("a")
    document = json.loads(path.read_text()) | {"project": {"code": 7}}
    document["notes"][0]["colour"] = "red"
    path.write_text(json.dumps(document))
    audit.annotate("b")
    audit.notes.edit(note, "A")
    audit.notes.move(note, 1)
    document = json.loads(path.read_text())
    assert (document["project"], document["notes"][1]["colour"]) == ({"code": 7}, "red")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_still_opens(build, path, encoding):
    build(notes=path).annotate("Δ 公平 🙂")
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert texts(build(notes=path)) == ["Δ 公平 🙂"]


def test_half_an_emoji_is_kept(build, path):
    build(notes=path).annotate("cut \ud83d")
    assert texts(build(notes=path)) == ["cut \ud83d"]


def test_a_deleted_file_is_written_again_in_full(build, path):
    audit = build(notes=path)
    audit.annotate("a")
    path.unlink()
    audit.annotate("b")
    assert texts(build(notes=path)) == ["a", "b"]


def test_the_file_stays_put_when_the_working_folder_changes(build, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    audit = build(notes=path.name)
    (path.parent / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    audit.annotate("a")
    assert texts(build(notes=path)) == ["a"]


def test_a_path_that_cannot_work_is_refused_at_once(build, tmp_path):
    for notes, message in [(tmp_path, "folder"), (tmp_path / "a/b", "not exist"), (3, "path")]:
        with pytest.raises(fw.InputError, match=message):
            build(notes=notes)


def test_keep_in_joins_the_notes_so_far_with_the_files(build, path):
    build(notes=path).annotate("old")
    audit = build()
    audit.annotate("loose")
    audit.notes.keep_in(path)
    audit.annotate("new")
    assert texts(build(notes=path)) == ["old", "loose", "new"]


def test_merging_keeps_both_sides_and_both_wordings(build, path, tmp_path):
    author = build(notes=path)
    author.annotate("same")
    author.annotate("mine")
    reader = fw.load(author.save(tmp_path / "audit.json"), notes=tmp_path / "reply.json")
    reader.notes.edit(1, "reworded")
    reader.notes.delete(0)
    reader.annotate("theirs")
    author.annotate("later")
    assert [author.notes.merge(tmp_path / "reply.json") for _ in range(2)] == [2, 0]
    assert texts(build(notes=path)) == ["same", "mine", "reworded", "later", "theirs"]
