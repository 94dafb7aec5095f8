"""What users may rely on, a promise to a line. `python -m tests.surface` records new ones, and never drops one."""

import inspect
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


def promised():
    return set(PROMISES.read_text("utf-8").splitlines())


def offered():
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
    described = create_app(Workspace(Path(), None)).openapi()
    models = described["components"]["schemas"]
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            route, parameters = f"route {method.upper()} {path}", operation.get("parameters", [])
            body = _keys(operation.get("requestBody", {}), models)
            needed = [p["name"] for p in parameters if p["required"]] + [key for key in body if body[key]]
            yield f"{route} needs: {' '.join(sorted(needed))}".strip()
            yield from (f"{route} ?{parameter['name']}" for parameter in parameters if parameter["in"] == "query")
            yield from (f"{route} takes {key}" for key in body)
            for status, answer in operation["responses"].items():
                if status.startswith("2"):
                    yield f"{route} answers {status}"
                    yield from (f"{route} gives {key}" for key in _keys(answer, models))


def _keys(described, models, within=()):
    """The dotted keys of the JSON that is described, each with whether the top level must have it."""
    if reference := described.get("$ref"):
        name = reference.rpartition("/")[2]
        return {} if name in within else _keys(models[name], models, (*within, name))
    keys = {}
    for key, inner in described.get("properties", {}).items():
        keys[key] = key in described.get("required", ())
        keys |= {f"{key}.{nested}": False for nested in _keys(inner, models, within)}
    media = [kind.get("schema", {}) for kind in described.get("content", {}).values()]
    for inner in (*media, *described.get("anyOf", ()), *filter(None, [described.get("items")])):
        keys |= _keys(inner, models, within)
    return keys


if __name__ == "__main__":
    PROMISES.write_text("".join(f"{line}\n" for line in sorted(promised() | offered())), "utf-8")
