"""What the manual promises, a promise to a line. `python -m tests.surface` records new ones, and never drops one."""

import inspect
import re
import typing
from pathlib import Path

from pydantic import BaseModel
from typer.main import get_command

import gleanery
from gleanery import cluster
from gleanery.cli.app import build_app
from gleanery.web.app import create_app
from gleanery.web.workspace import Workspace

PROMISES = Path(__file__).with_name("surface.txt")
DOCS = Path(__file__).parents[1] / "docs"


def promised():
    return set(PROMISES.read_text("utf-8").splitlines())


def offered():
    """The public Python names, the commands, and the routes, parameters and keys that the manual shows."""
    return {*_python(), *_commands(), *_routes()}


def public():
    names = {name: getattr(gleanery, name) for name in gleanery.__all__}
    return names | {f"cluster.{name}": getattr(cluster, name) for name in cluster.__all__}


def attributes_of(cls):
    """With their types. Methods are no part of the promise, but for `as_dict`."""
    hints = typing.get_type_hints(cls)
    if issubclass(cls, BaseModel):
        return {name: hints[name] for name in cls.model_fields}
    getters = {name: found.fget for name, found in inspect.getmembers(cls) if isinstance(found, property)}
    hints |= {name: typing.get_type_hints(getter)["return"] for name, getter in getters.items()}
    return {name: hint for name, hint in hints.items() if not name.startswith("_")}


def choices_of(parameter):
    annotation = parameter.type_descriptor.annotation
    return typing.get_args(annotation) if typing.get_origin(annotation) is typing.Literal else ()


def _python():
    for name, found in public().items():
        yield f"python {name}"
        if inspect.isfunction(found):
            yield from _signature(name, found)
        else:
            yield from (f"python {name}.{attribute}" for attribute in attributes_of(found))
            bases = set(found.__mro__[1:]) & set(public().values())
            yield from (f"python {name} is a {base.__name__}" for base in bases)
            if hasattr(found, "as_dict"):
                yield f"python {name}.as_dict()"


def _signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"python {name} needs: {' '.join(sorted(p.name for p in parameters if p.default is p.empty))}".strip()
    for place, parameter in enumerate(parameters, 1):
        is_plain = parameter.default is not parameter.empty and not callable(parameter.default)
        default = f"={parameter.default!r}" if is_plain else ""
        position = "" if parameter.kind is parameter.KEYWORD_ONLY else f" in place {place}"
        yield f"python {name}({parameter.name}{default}){position}"


def _commands():
    main = get_command(build_app())
    for name, command in {"gleanery": main, **main.commands}.items():
        needed = sorted(parameter.opts[0] for parameter in command.params if parameter.required)
        yield f"command {name} needs: {' '.join(needed)}".strip()
        for parameter in command.params:
            takes = "" if getattr(parameter, "is_flag", False) else " VALUE"
            takes += "..." * (parameter.multiple or parameter.nargs < 0)
            for flag in (*parameter.opts, *parameter.secondary_opts):
                yield f"command {name} {flag}{takes}"
                yield from (f"command {name} {flag} {choice}" for choice in choices_of(parameter))


def _routes():
    manual = (DOCS / "web.md").read_text("utf-8").partition("## The JSON API")[2]
    shown = set(re.findall(r"[\w-]+", " ".join(re.findall(r"```.*?```|`[^`\n]+`", manual, re.S))))
    described = create_app(Workspace(Path(), None)).openapi()
    models = described["components"]["schemas"]
    for path, operations in described["paths"].items():
        if not all(part in shown for part in re.findall(r"[\w-]+", path)):
            continue
        for method, operation in operations.items():
            route, parameters = f"route {method.upper()} {path}", operation.get("parameters", [])
            content = operation.get("requestBody", {}).get("content", {})
            reference = content.get("application/json", {}).get("schema", {}).get("$ref", "")
            body = models.get(reference.rpartition("/")[2], {})
            needed = [p["name"] for p in parameters if p["required"]] + body.get("required", [])
            yield f"{route} needs: {' '.join(sorted(needed))}".strip()
            yield from (f"{route} ?{p['name']}" for p in parameters if p["in"] == "query" and p["name"] in shown)
            yield from (f"{route} takes {key}" for key in body.get("properties", ()) if key in shown)


if __name__ == "__main__":
    PROMISES.write_text("".join(f"{line}\n" for line in sorted(promised() | offered())), "utf-8")
