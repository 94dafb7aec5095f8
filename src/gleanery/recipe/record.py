"""What a page says about one thing."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from gleanery.schema.layout import PAGE
from gleanery.values.json import without_decimals


@dataclass(slots=True)
class Record:
    """`data` is typed and nested as the schema is; `text` holds the text that each value was read from."""

    url: str | None
    data: dict[str, Any]
    text: dict[str, Any] = field(default_factory=dict)
    source: str | None = None
    also_at: list[str] = field(default_factory=list)

    def for_user(self) -> Self:
        """Return it with only the schema's fields. A listed record that has a page of its own gets that URL."""
        data, text = ({name: each[name] for name in each if name != PAGE} for each in (self.data, self.text))
        return replace(self, url=self.data.get(PAGE) or self.url, data=data, text=text)

    def as_dict(self, *, exact: bool = False) -> dict[str, Any]:
        """Give the JSON form, for `json.dumps`. With `exact`, amounts stay `Decimal`s."""
        data = self.data if exact else without_decimals(self.data)
        return {"url": self.url, "source": self.source, "also_at": self.also_at, "data": data, "text": self.text}
