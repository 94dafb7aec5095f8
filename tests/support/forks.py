"""Child processes that start from one which has done the slow imports and read the models, and has no threads."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
_PROCESSES.set_forkserver_preload(["tests.support.preload"])
_STREAMS = ("stdin", "stdout", "stderr")


def in_child(work, *args):
    """Run the function in a process of its own; return the exit code."""
    child = _PROCESSES.Process(target=work, args=args)
    child.start()
    child.join(300)
    if child.is_alive():
        child.kill()
        raise TimeoutError(f"{work.__name__}{args} did not end")
    return child.exitcode


def run_command(*args, stdin="", env=None, cwd=None):
    """Like `subprocess.run` of the `gleanery` command. The guides' tests start each command from nothing instead."""
    args = list(map(str, args))
    with tempfile.TemporaryDirectory() as folder:
        given, *printed = (Path(folder, name) for name in _STREAMS)
        given.write_text(stdin, "utf-8", newline="")
        code = in_child(_command, args, folder, {**os.environ, **(env or {})}, Path(cwd or ".").resolve())
        return subprocess.CompletedProcess(args, code, *(path.read_text("utf-8") for path in printed))


def _command(args, folder, env, cwd):
    from gleanery.cli import main

    for number, name in enumerate(_STREAMS):
        mode = "a" if number else "r"
        with Path(folder, name).open(mode) as file:
            os.dup2(file.fileno(), number)
        setattr(sys, name, os.fdopen(number, mode, closefd=False))
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv = ["gleanery", *args]
    main()
