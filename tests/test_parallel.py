import ctypes
import faulthandler
import os
import signal
import subprocess
import sys
import time
from itertools import count, islice
from pathlib import Path

import pytest

from gleanery.errors import InputError
from gleanery.parallel import map_on_cores, usable_cores

ROOT = Path(__file__).parents[1]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv("GLEANERY_CORES", "2")


def square(number):
    print("a stray line")
    if number == "crash":
        faulthandler.disable()
        ctypes.string_at(0)
    return number * number


def process_id(_):
    return os.getpid()


def note_and_wait(folder):
    Path(folder, str(os.getpid())).touch()
    time.sleep(600)


def spread(work, items, least=4):
    return map_on_cores(work, items, crashed=lambda item: f"{item}ed", least=least, batch=3)


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_results_come_in_order():
    assert list(spread(square, range(200))) == [number * number for number in range(200)]


def test_only_a_large_job_on_several_cores_leaves_this_process(monkeypatch):
    assert os.getpid() not in set(spread(process_id, range(4)))
    assert set(spread(process_id, range(3))) == {os.getpid()}
    monkeypatch.setenv("GLEANERY_CORES", "1")
    assert set(spread(process_id, range(100))) == {os.getpid()}


@on_linux
def test_an_endless_job_is_read_a_little_ahead_and_leaves_no_process():
    numbers = count()
    results = spread(process_id, numbers)
    processes = set(islice(results, 30))
    results.close()
    assert next(numbers) < 60
    assert not any(map(is_running, processes))


def test_a_crash_costs_its_item_alone():
    assert list(spread(square, [1, "crash", 3, 4, 5, "crash", 7])) == [1, "crashed", 9, 16, 25, "crashed", 49]


def test_an_error_comes_after_the_results_before_it():
    results = spread(square, [1, 2, 3, 4, None, 6])
    assert list(islice(results, 4)) == [1, 4, 9, 16]
    with pytest.raises(TypeError, match="NoneType"):
        next(results)


def test_so_does_an_error_in_reading_the_items():
    results = spread(square, map(int, "12345x"))
    assert list(islice(results, 5)) == [1, 4, 9, 16, 25]
    with pytest.raises(ValueError, match="'x'"):
        next(results)


def test_the_work_is_done_here_where_no_process_starts(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    assert list(spread(process_id, range(9))) == [os.getpid()] * 9


def script(tmp_path, code, **options):
    path = tmp_path / "script.py"
    path.write_text(f"from tests.test_parallel import *\n{code}")
    return subprocess.Popen([sys.executable, path], env=os.environ | {"PYTHONPATH": str(ROOT)}, text=True, **options)


def test_a_script_with_no_main_guard_runs_once_and_may_leave_a_job_unfinished(tmp_path):
    code = "print('start')\nresults = spread(process_id, count())\nprint(next(results) != os.getpid())"
    with script(tmp_path, code, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.communicate(timeout=60)[0] == "start\nTrue\n"


@on_linux
@pytest.mark.parametrize("signal_name", ["SIGKILL", "SIGINT"])
def test_busy_processes_end_with_their_parent(tmp_path, signal_name):
    (notes := tmp_path / "notes").mkdir()
    code = (
        f"signal.signal(signal.SIGINT, signal.default_int_handler)\nlist(spread(note_and_wait, [{str(notes)!r}] * 9))"
    )
    with script(tmp_path, code, stderr=subprocess.DEVNULL) as parent:
        try:
            wait_until(lambda: len(list(notes.iterdir())) == 2)
        finally:
            parent.send_signal(signal.Signals[signal_name])
    wait_until(lambda: not any(is_running(note.name) for note in notes.iterdir()))


@on_linux
def test_cores_follow_the_affinity(monkeypatch):
    monkeypatch.delenv("GLEANERY_CORES")
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize("stated", ["0", "-1", "all", "1.5"])
def test_a_wrong_number_of_cores_is_named(monkeypatch, stated):
    monkeypatch.setenv("GLEANERY_CORES", stated)
    with pytest.raises(InputError, match="GLEANERY_CORES"):
        usable_cores()
