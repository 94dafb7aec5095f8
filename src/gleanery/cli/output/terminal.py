"""Text for people to read. It imports nothing, for commands that must start quickly."""


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Return the text without control characters: a page's text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def shown(value: object, path: list[str]) -> str:
    """Write a typed value, or its part at the path, on one line."""
    if isinstance(value, list):
        return ", ".join(shown(item, path) for item in value) or "-"
    if isinstance(value, dict) and path:
        return shown(value.get(path[0]), path[1:])
    if isinstance(value, dict):
        amount = "–".join(str(value[part]) for part in ("amount", "max") if value.get(part) is not None)
        unit = "/".join(value[part] for part in ("currency", "unit", "per") if value.get(part))
        return f"{amount} {unit}".strip()
    return "-" if value is None else str(value)
