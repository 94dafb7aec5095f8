"""Checks the arguments of the public functions, so that one of the wrong type is an InputError that names it."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from gleanery.errors import InputError, likely_fix

# What serves as well as the annotated class.
_WIDER: dict[Any, Any] = {Path: PathLike, int: Integral, float: Real, bool: object, Sequence: Iterable}


def checking_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap the function. Only an argument's outer type is checked, so an iterator is not used up."""
    signature, hints = inspect.signature(function), get_type_hints(function)

    def check(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        if unknown := next((name for name in keywords if name not in signature.parameters), None):
            fix = likely_fix(unknown, signature.parameters)
            raise WrongCall(f'{function.__name__}() has no parameter "{unknown}". {fix}')
        try:
            given = signature.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise WrongCall(f"{function.__name__}(): {error}.") from None
        for name, value in given.items():
            classes = _classes_of(hints[name])
            if not isinstance(value, tuple(_WIDER.get(cls, cls) for cls in classes)):
                wanted = " or ".join(dict.fromkeys(cls.__name__.removesuffix("Type") for cls in classes))
                raise WrongCall(f"{function.__name__}(): {name} must be {wanted}, not {type(value).__name__}.")

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        check(arguments, keywords)
        return function(*arguments, **keywords)

    @wraps(function)
    async def checked_async(*arguments: Any, **keywords: Any) -> Any:
        return await checked(*arguments, **keywords)

    return checked_async if inspect.iscoroutinefunction(function) else checked


class WrongCall(InputError, TypeError):
    """The arguments don't fit the function."""


def _classes_of(annotation: Any) -> list[type]:
    origin = get_origin(annotation) or annotation
    if origin in (Union, UnionType):
        return [cls for member in get_args(annotation) for cls in _classes_of(member)]
    if origin is Literal:
        return list(map(type, get_args(annotation)))
    return [origin if isinstance(origin, type) and origin is not Any else object]
