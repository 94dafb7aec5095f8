"""The public surface: Python names, commands and routes."""

import ast
import asyncio
import inspect
import re
import runpy
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import gleanery
from gleanery.crawl import loop
from gleanery.errors import MissingExtraError
from tests import surface
from tests.docs.manual import ROOT

UNIX_ONLY = ("fcntl", "grp", "pty", "pwd", "readline", "resource", "syslog", "termios", "tty")
EXTRAS = ("lightgbm", "mcp", "playwright", "procrastinate", "psycopg", "pyarrow", "scipy", "sklearn")


def test_no_promise_is_broken():
    assert sorted(surface.promised() - surface.offered()) == []


def test_every_addition_is_recorded():
    assert sorted(surface.offered() - surface.promised()) == [], "If they are meant, run: python -m tests.surface"


def test_the_public_names_are_those_in_the_manual():
    rows = re.findall(r"^\| ([^|]+)\|(?:[^|\n]+\|([^|\n]+)\|)?", (ROOT / "docs/api.md").read_text("utf-8"), re.M)
    assert sorted(set(re.findall(r"`([\w.]+)`", str(rows)))) == sorted(surface.public())


def test_a_type_checker_sees_the_same_names():
    tree = ast.parse(Path(gleanery.__file__).read_text("utf-8"))
    imported = {
        name.asname: getattr(__import__(node.module, fromlist=["*"]), name.name)
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for name in node.names
        if name.asname
    }
    assert imported == {name: inspect.unwrap(getattr(gleanery, name)) for name in gleanery.__all__}


def _types_in(hint):
    yield from [hint] if isinstance(hint, type) and hint.__module__.startswith("gleanery") else []
    for inner in hint if isinstance(hint, list) else typing.get_args(hint):
        yield from _types_in(inner)


def test_every_type_that_the_api_takes_or_gives_is_public():
    public = list(surface.public().values())
    hints = [typing.get_type_hints(one) if inspect.isfunction(one) else surface.attributes_of(one) for one in public]
    assert {found for named in hints for found in _types_in(list(named.values())) if found not in public} == set()


def test_a_function_takes_at_most_two_arguments_by_place():
    functions = filter(inspect.isfunction, surface.public().values())
    assert [function.__name__ for function in functions if inspect.unwrap(function).__code__.co_argcount > 2] == []


def test_the_core_imports_without_unix_and_without_extras():
    # The libraries choose by the platform's name what they import, so only our own imports are refused Unix.
    script = f"""
import builtins, importlib, pkgutil, sys
import gleanery

def refusing(name, globals=None, *rest, importing=builtins.__import__, **named):
    if name in {UNIX_ONLY} and (globals or {{}}).get("__name__", "").startswith("gleanery"):
        raise ModuleNotFoundError(name)
    return importing(name, globals, *rest, **named)

builtins.__import__ = refusing
sys.modules.update(dict.fromkeys({EXTRAS}))
for module in pkgutil.walk_packages(gleanery.__path__, "gleanery.", onerror=lambda name: None):
    if not module.name.endswith(("__main__", ".env")):
        try:
            importlib.import_module(module.name)
        except (ImportError, gleanery.GleaneryError) as error:
            missing = (error.__context__ if isinstance(error, gleanery.GleaneryError) else error).name
            assert missing.startswith({EXTRAS}), (module.name, error)
from gleanery import *
from gleanery.cli.app import build_app
from gleanery.cluster import *
from gleanery.web.server import WebServer
build_app()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_windows_gets_a_loop_without_uvloop(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setitem(sys.modules, "uvloop", None)
    assert runpy.run_path(loop.__file__)["run"](asyncio.sleep(0, "ran")) == "ran"


@pytest.mark.parametrize(("extra", "packages"), [("postgres", ["psycopg"]), ("cluster", ["procrastinate", "psycopg"])])
def test_a_missing_extra_names_its_own_packages_for_this_python(extra, packages):
    message = str(MissingExtraError("This", extra))
    assert sys.executable in message
    assert re.findall(r' "(\w+)', message) == packages
