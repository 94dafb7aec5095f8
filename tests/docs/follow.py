"""Follows a page of the manual in a shell. `python -m tests.docs.follow` does the README, in the current folder.

It imports only the standard library, so that it also runs beside a bare install of the wheel.
"""

import os
import random
import re
import shlex
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.docs.manual import ROOT, assert_shows, blocks_in

FIRST_PORT, PORTS = 8101, 6


def free_ports():
    """The first of as many free ports in a row as the guides use."""
    while True:
        first = random.randrange(20_000, 30_000)
        with suppress(OSError), ExitStack() as stack:
            for number in range(PORTS):
                stack.enter_context(socket.create_server(("127.0.0.1", first + number)))
            return first


def follow_readme(folder):
    """The first example needs the sites that the quick start then serves."""
    first_screen, _, rest = (ROOT / "README.md").read_text("utf-8").partition("\n## Quick start\n")
    before, fence, after = rest.partition("--serve\n```\n")
    follow(before + fence + first_screen + after, folder, free_ports())
    assert len((folder / "books.csv").read_text("utf-8").splitlines()) == 1 + 24


def follow(text, folder, port, programs=""):
    text = text.replace("--serve", f"--serve --port {FIRST_PORT}")
    text = re.sub(r"(?<!\d)810[1-6]\b", lambda found: str(int(found[0]) - FIRST_PORT + port), text)
    path = os.pathsep.join(map(str, (Path(sys.executable).parent, programs, os.environ["PATH"])))
    shell = {"cwd": folder, "env": os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"}, "encoding": "utf-8"}
    with ExitStack() as second_terminal:
        for block in blocks_in(text):
            if block.language == "python":
                subprocess.run([sys.executable, "-c", block.text], check=True, timeout=300, **shell)
            elif block.language != "console":
                _write(block, folder)
            for command, shown in block.commands():
                if re.search(r"--serve|http\.server", command):
                    second_terminal.close()
                    second_terminal.enter_context(_serving(command, shown, shell))
                    continue
                if command.startswith("gleanery get") and not re.search("[|>]", command):
                    done = _on_a_terminal(command, shell)
                else:
                    script = ["bash", "-o", "pipefail", "-c", f"exec 2>&1; {command}"]
                    done = subprocess.run(script, stdout=subprocess.PIPE, timeout=300, **shell)
                assert done.returncode == 0, done.stdout
                assert_shows(done.stdout, shown)


def _write(block, folder):
    file = folder / re.findall(r"`([\w./]+\.\w+)`", block.lead_in)[-1]
    text = block.text
    if "replace the rule" in block.lead_in:
        rule = re.escape(text.partition("\n")[0]) + r"\n(?:    .*\n)+"
        text = re.sub(rule, lambda _: block.text, file.read_text("utf-8"), count=1)
    file.write_text(text, "utf-8")


@contextmanager
def _serving(command, shown, shell):
    log = shell["cwd"] / "second-terminal.log"
    with log.open("w") as file, subprocess.Popen(shlex.split(command), stdout=file, stderr=file, **shell) as server:
        try:
            while not re.search("Ctrl-C|Serving HTTP", said := log.read_text("utf-8")):
                assert server.poll() is None, said
                time.sleep(0.05)
            assert_shows(said, shown)
            yield
        finally:
            server.terminate()


def _on_a_terminal(command, shell):
    reader, terminal = os.openpty()
    shell = shell | {"env": shell["env"] | {"TERM": "dumb"}}
    with subprocess.Popen(shlex.split(command), stdout=terminal, stderr=terminal, **shell) as process:
        os.close(terminal)
        shown = b""
        with os.fdopen(reader, "rb", buffering=0) as screen, suppress(OSError):  # Linux ends a terminal with an error
            while more := screen.read(4096):
                shown += more
    return subprocess.CompletedProcess(command, process.returncode, shown.decode())


if __name__ == "__main__":
    follow_readme(Path.cwd())
