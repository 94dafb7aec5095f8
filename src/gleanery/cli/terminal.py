"""Text for people to read. It imports nothing, for commands that must start quickly."""


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """A page's text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
