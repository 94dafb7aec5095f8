"""Child processes: fresh interpreters at the end of a pair of pipes, which end when their parent does.

`multiprocessing` would run the user's script again where there is no fork, and its children outlive a killed parent.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from gleanery.heap import tune_collector

PIPE_FAULTS = (OSError, EOFError, pickle.UnpicklingError)
"""What sending or receiving raises once the other end has died."""

_PIPE_BYTES = 2**20  # a thread waits for the interpreter's lock each time that it has emptied a pipe


class Parent:
    """A child's side of the pipes. `on_hang_up` is called, in another thread, when the parent hangs up or dies."""

    def __init__(self) -> None:
        self.on_hang_up: Callable[[], object] = lambda: os._exit(1)
        # Copies, since Python can't shut down while a thread reads `sys.stdin`, and a stray print must not be sent.
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self._received: SimpleQueue[bytes] = SimpleQueue()
        self._sending = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, message: object) -> None:
        with self._sending:
            _send(message, self._outgoing)

    def receive(self) -> Any:
        return pickle.loads(self._received.get())

    def _listen(self) -> None:
        with suppress(*PIPE_FAULTS):
            while True:
                self._received.put(pickle.load(self._incoming))
        self.on_hang_up()


class Child:
    """A process that runs `main`. It and the messages must pickle.

    Unless it `hears_ctrl_c`, it is out of the terminal's reach, and Ctrl-C is for the parent to handle.
    """

    def __init__(
        self,
        main: Callable[[Parent], object],
        *,
        variables: Mapping[str, str] | None = None,
        is_quiet: bool = False,
        hears_ctrl_c: bool = False,
    ) -> None:
        pickled = pickle.dumps(main, pickle.HIGHEST_PROTOCOL)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _run_main; _run_main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if is_quiet else None,
            pipesize=_PIPE_BYTES,
            env={**os.environ, **(variables or {}), "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            process_group=None if hears_ctrl_c else 0,
            creationflags=0 if hears_ctrl_c else getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._outgoing, self._incoming = self._process.stdin, self._process.stdout
        with suppress(OSError):  # that it has died already shows when it is next asked
            _send(pickled, self._outgoing)

    def send(self, message: object) -> None:
        _send(pickle.dumps(message, pickle.HIGHEST_PROTOCOL), self._outgoing)

    def receive(self) -> Any:
        return pickle.load(self._incoming)

    def wait(self, seconds: float | None = None) -> int | None:
        """Return the exit code, which is negative for a signal; or None if it is still running by then."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def stop(self, seconds: float) -> None:
        """Hang up, and kill it if it has not ended after that long. This returns at once."""
        with suppress(OSError):
            self._outgoing.close()
        timer = threading.Timer(seconds, self.kill)
        timer.daemon = True
        timer.start()

    def terminate(self) -> None:
        self._process.terminate()

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        """Kill it if it is still running, and close the pipes with whatever is unsent."""
        self._process.kill()
        self._process.wait()
        with suppress(OSError), self._process:
            pass


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _run_main() -> None:
    tune_collector()
    parent = Parent()
    parent.receive()(parent)
