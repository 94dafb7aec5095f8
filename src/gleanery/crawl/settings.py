"""How a site is crawled. Settings name their secrets and never hold them, so they are safe to store and to print."""

import math
import re
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from gleanery.errors import InputError, likely_fix

PRODUCT = f"Gleanery/{version('gleanery')}"
SECRET_REFERENCE = re.compile(r"\$\{(?:file:([^}]+)|(\w+))\}")

_MEBIBYTE = 2**20
_MAX_SEARCHES = 1000
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_SECRET_HEADER = re.compile(r"auth|cookie|token|secret|password|api-?key", re.IGNORECASE)
_SECRET_FIELD = re.compile(r"pass|pwd|pw$|secret|token|(?<![a-z])pin(?![a-z])|kennwort", re.IGNORECASE)
_HOW_TO_REFER = "write ${NAME} for an environment variable, or ${file:PATH} for a file's content"


def _as_text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


class _CheckedCall(type(BaseModel)):  # type: ignore[misc]
    """Makes `Settings(delay=-1)` an InputError. An `__init__` would also be run for files, whose errors name a line."""

    def __call__(cls, **given: Any) -> Any:
        try:
            return super().__call__(**given)
        except ValidationError as error:
            first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
            raise InputError(f'{cls.__name__} has no "{name}". {likely_fix(name, cls.model_fields)}')
        raise InputError(f"{cls.__name__}: {name}: {first['msg'].removeprefix('Value error, ')}.")


# Type checkers lose sight of a model's fields behind another metaclass.
if TYPE_CHECKING:
    _CheckedModel = BaseModel
else:

    class _CheckedModel(BaseModel, metaclass=_CheckedCall):
        pass


class _Settings(_CheckedModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, allow_inf_nan=False)


class Limits(_Settings):
    body_bytes: int = Field(default=32 * _MEBIBYTE, gt=0)
    file_bytes: int = Field(default=64 * _MEBIBYTE, gt=0)
    response_seconds: float = Field(default=60, gt=0)
    redirects: int = Field(default=20, ge=0)
    nesting: int = Field(default=10_000, gt=0)
    elements: int = Field(default=300_000, gt=0)
    links: int = Field(default=50_000, gt=0)
    url_length: int = Field(default=4096, gt=0)
    sitemap_bytes: int = Field(default=64 * _MEBIBYTE, gt=0)
    sitemaps: int = Field(default=5000, ge=0)
    wait_seconds: float = Field(default=600, gt=0)
    load_more: int = Field(default=50, ge=0)
    render_seconds: float = Field(default=180, gt=0)


class CrawlSettings(_Settings):
    delay: float = Field(default=1.0, ge=0)
    concurrency: int = Field(default=4, gt=0)
    retries: int = Field(default=3, ge=0)
    backoff: float = Field(default=0.5, ge=0)
    user_agent: str = Field(default=PRODUCT, pattern=r"^[!-~][ -~]*$")
    headers: dict[str, str] = {}
    cookies: Path | None = None
    basic_auth: str | None = None
    login: str | None = None
    """The address of the page with the login form. It may be relative."""
    login_fields: dict[str, str] = {}
    form: dict[str, tuple[str, ...]] = {}
    """Values for the start page's search form. Each combination is one search."""
    proxy: str | None = None
    ca_file: Path | None = None
    allow_hosts: tuple[str, ...] = ()
    public_only: bool = False
    render: Literal["auto", "always", "never"] = "auto"
    browser: Path | None = None
    sandbox: bool = True
    limits: Limits = Limits()

    @field_validator("headers")
    @classmethod
    def _headers_hold_no_secret(cls, headers: dict[str, str]) -> dict[str, str]:
        for name, value in headers.items():
            if not _HEADER_NAME.fullmatch(name):
                raise ValueError("a header's name has only letters, digits and hyphens")
            if _SECRET_HEADER.search(name) and not SECRET_REFERENCE.search(value):
                raise ValueError(f"the header {name} is a secret, and settings are stored: {_HOW_TO_REFER}")
        return headers

    @field_validator("basic_auth")
    @classmethod
    def _password_is_a_reference(cls, login: str | None) -> str | None:
        if login is not None and not SECRET_REFERENCE.search(login):
            raise ValueError(f"a password is a secret, and settings are stored: {_HOW_TO_REFER}")
        return login

    @field_validator("login_fields")
    @classmethod
    def _login_password_is_a_reference(cls, fields: dict[str, str]) -> dict[str, str]:
        literal = [name for name, value in fields.items() if not SECRET_REFERENCE.search(value)]
        if fields and (len(literal) == len(fields) or any(map(_SECRET_FIELD.search, literal))):
            raise ValueError(f"a password is a secret, and settings are stored: {_HOW_TO_REFER}")
        return fields

    @field_validator("login_fields", "form", mode="before")
    @classmethod
    def _values_are_texts(cls, given: object, about: ValidationInfo) -> object:
        """In a file, one value needs no list, and a number no quotes."""
        if not isinstance(given, dict):
            return given
        if about.field_name == "login_fields":
            return {name: _as_text(value) for name, value in given.items()}
        lists = {name: value if isinstance(value, list | tuple) else [value] for name, value in given.items()}
        return {name: list(map(_as_text, values)) for name, values in lists.items()}

    @field_validator("form")
    @classmethod
    def _searches_are_within_bounds(cls, form: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        if not 0 < math.prod(map(len, form.values())) <= _MAX_SEARCHES:
            raise ValueError(f"the values must make between 1 and {_MAX_SEARCHES:,} searches")
        if any(SECRET_REFERENCE.search(value) for values in form.values() for value in values):
            raise ValueError("a search's values are stored in its address, so they can't be secrets; use --login")
        return form

    @field_validator("proxy")
    @classmethod
    def _proxy_password_is_a_reference(cls, proxy: str | None) -> str | None:
        if proxy is not None and "@" in proxy:
            cls._password_is_a_reference(proxy.rpartition("@")[0])
        return proxy
