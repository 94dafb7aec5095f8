"""What a page says about one thing."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Record:
    """`data` is typed and nested as the schema is; `text` holds the text that each value was read from."""

    url: str | None
    data: dict[str, Any]
    text: dict[str, Any] = field(default_factory=dict)
    source: str | None = None
    also_at: list[str] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        return {"url": self.url, "source": self.source, "also_at": self.also_at, "data": self.data, "text": self.text}
