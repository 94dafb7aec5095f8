"""Dataclasses and Pydantic models as schemas, and records as their instances."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Protocol, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import AnyUrl, BaseModel, EmailStr, TypeAdapter, ValidationError

from gleanery.errors import GleaneryError, InputError

T = TypeVar("T")


@dataclasses.dataclass(frozen=True)
class Money:
    """The type of a `money` field in your own class. `max` ends a range, and `per` is a period or a unit."""

    amount: Decimal
    currency: str | None = None
    max: Decimal | None = None
    per: str | None = None


@dataclasses.dataclass(frozen=True)
class Area:
    """The type of an `area` field in your own class. `max` ends a range."""

    amount: Decimal
    unit: str | None = None
    max: Decimal | None = None


# A subclass stands before its base: bool is an int.
_FIELD_TYPES: dict[Any, str] = {
    Money: "money", Area: "area", EmailStr: "email", AnyUrl: "url", str: "text", bool: "boolean", int: "integer",
    float: "number", Decimal: "number", date: "date", time: "time", timedelta: "duration",
}  # fmt: skip
_COLLECTIONS = (list, tuple, set, frozenset, Sequence)


class _Record(Protocol):
    url: str | None
    source: str | None
    data: dict[str, Any]


class _Attribute(NamedTuple):
    annotation: Any
    has_default: bool
    description: str | None = None


class _Unwrapped(NamedTuple):
    """An annotation without its `Annotated`, `| None` and `list[...]`. `field_type` is a word in its `Annotated`."""

    inner: Any
    many: bool = False
    field_type: str | None = None


def is_record_class(found: object) -> bool:
    is_class = isinstance(found, type) and (dataclasses.is_dataclass(found) or issubclass(found, BaseModel))
    return is_class and found not in _FIELD_TYPES


def schema_data_of(cls: type) -> dict[str, Any]:
    """Describe the class as a schema file would. `BookOffer` is named `book_offer`."""
    name = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", cls.__name__).lower().lstrip("_")
    return {"name": name, "fields": _fields_data(cls, ())}


def field_data_of(annotation: Any, where: str, within: tuple[type, ...] = ()) -> dict[str, Any]:
    """Describe a field with this Python type as a schema file would."""
    inner, many, field_type = _unwrap(annotation)
    data: dict[str, Any] = {"many": True} if many else {}
    if field_type:
        return data | {"type": field_type}
    if is_record_class(inner):
        if inner in within:
            raise InputError(f"{where} holds its own class, {inner.__name__}. Give the nested record another class.")
        return data | {"fields": _fields_data(inner, within)}
    if get_origin(inner) is Literal:
        return data | {"choices": list(get_args(inner))}
    if isinstance(inner, type) and issubclass(inner, Enum):
        return data | {"choices": [choice.value for choice in inner]}
    for known, name in _FIELD_TYPES.items():
        if isinstance(inner, type) and issubclass(inner, known):
            return data | {"type": name}
    raise InputError(
        f"{where} has the type {getattr(inner, '__name__', inner)}, which no page gives. Use str, int, float, Decimal, "
        "bool, date, time, timedelta, gleanery.Money, gleanery.Area, a Literal, another such class, or a list."
    )


def as_instances(cls: type[T], records: Iterable[_Record]) -> Iterator[T]:
    """Make an instance of the class from each record. One that does not fit the class is an error."""
    if not is_record_class(cls):
        raise InputError(f"{cls.__name__} is neither a dataclass nor a Pydantic model.")
    return (_instance_of(cls, record.data, record.url or record.source or "The HTML") for record in records)


def _instance_of(cls: type[T], data: Mapping[str, Any], where: str) -> T:
    try:
        instance: T = _adapter(cls).validate_python(_arguments(cls, data), by_name=True)  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, (cls.__name__, *first["loc"])))
        if first["input"] is None:
            raise GleaneryError(f"{where}: no value was found for {field}. If it may be absent, allow None.") from None
        raise GleaneryError(f"{where}: {first['input']!r:.100} does not fit {field}: {first['msg']}.") from None
    return instance


@cache
def _adapter(cls: type) -> TypeAdapter[Any]:
    return TypeAdapter(cls)


@cache
def _attributes(cls: Any) -> dict[str, _Attribute]:
    if issubclass(cls, BaseModel):
        return {
            name: _Attribute(field.rebuild_annotation(), not field.is_required(), field.description)
            for name, field in cls.model_fields.items()
        }
    try:
        hints = get_type_hints(cls, include_extras=True)
    except NameError as error:
        raise InputError(f"{cls.__name__}: its annotations can't be read: {error}.") from None
    return {
        field.name: _Attribute(hints[field.name], (field.default, field.default_factory) != (dataclasses.MISSING,) * 2)
        for field in dataclasses.fields(cls)
        if field.init
    }


def _fields_data(cls: type, within: tuple[type, ...]) -> dict[str, Any]:
    return {
        name: field_data_of(attribute.annotation, f"{cls.__name__}.{name}", (*within, cls))
        | {"description": attribute.description}
        for name, attribute in _attributes(cls).items()
    }


def _unwrap(annotation: Any) -> _Unwrapped:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        found = _unwrap(arguments[0])
        return found._replace(field_type=next((word for word in arguments if isinstance(word, str)), found.field_type))
    if origin in (Union, UnionType) and len(others := [each for each in arguments if each is not NoneType]) == 1:
        return _unwrap(others[0])
    if origin in _COLLECTIONS and arguments:
        return _unwrap(arguments[0])._replace(many=True)
    return _Unwrapped(str, many=True) if annotation in _COLLECTIONS else _Unwrapped(annotation)


def _arguments(cls: type, data: Mapping[str, Any]) -> dict[str, Any]:
    """Where the page has no value, the attribute's default stands."""
    return {
        name: _fitted(data.get(name), _unwrap(attribute.annotation).inner)
        for name, attribute in _attributes(cls).items()
        if data.get(name) is not None or not attribute.has_default
    }


def _fitted(value: Any, wanted: Any) -> Any:
    if isinstance(value, list):
        return [_fitted(item, wanted) for item in value]
    if isinstance(value, dict) and is_record_class(wanted):
        return _arguments(wanted, value)
    if isinstance(value, dict) and wanted in (int, float, Decimal):
        return value.get("amount")
    if isinstance(value, str) and wanted in (date, datetime) and re.fullmatch(r"\d{4}(-\d\d)?", value):
        return f"{value}-01-01"[:10]  # Pydantic would take a bare year for seconds since 1970
    return value.partition("T")[0] if wanted is date and isinstance(value, str) else value
