"""Invented flats whose deposit and key money share a cell, each with an agent who has a page."""

_FLATS = [("8", "1ヶ月 / 1ヶ月"), ("10", "2ヶ月 / 1ヶ月"), ("6", "1ヶ月 / なし"), ("7", "なし / 2ヶ月")]
_NAMES = ["Ann", "Bo", "Cy", "Di"]

FLATS = [
    f"<html lang=ja><h1>Flat {name}</h1><table><tr><th>賃料<td class=rent>{rent}万円"
    f"<tr><th>敷金/礼金<td class=costs>{costs}</table><p class=agent><a href=/{name}>{name}</a></p>"
    for (rent, costs), name in zip(_FLATS, _NAMES, strict=True)
]
AGENTS = {f"/{name}": f"<h1>{name}</h1><p>Since: {2001 + at}</p>" for at, name in enumerate(_NAMES)}
