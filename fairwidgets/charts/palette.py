"""How a group looks. Its rank by size picks from lists whose lengths keep repeats far apart."""

from typing import Any, NamedTuple

# The first five are Okabe and Ito's, adjusted to keep their contrast on each background. The rest
# lie as far from the others as they can, with and without red-green colour blindness.
COLORS = {
    "light": [
        *("#0072b2", "#d55e00", "#008a66", "#b85c92", "#a87400"),
        *("#6b4fbb", "#a82418", "#492352", "#1f600c", "#8f2e8a"),
        *("#373817", "#0961e2", "#985943", "#12557c", "#dd555d"),
        *("#666666", "#204b43", "#5c4761", "#895885", "#475538"),
    ],
    "dark": [
        *("#56b4e9", "#f5904a", "#2cc49c", "#e597c2", "#e9c13f"),
        *("#ab97ee", "#d24e3e", "#f9ddff", "#99dc8a", "#b654b0"),
        *("#e9ebc5", "#4e8cf4", "#be7c65", "#91d0fc", "#fc8c8d"),
        *("#b5b5b5", "#b5e3d9", "#d6bddc", "#af7ba9", "#bdceac"),
    ],
}
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right"]
DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4]]
INKS = {
    "light": {"paper": "#ffffff", "ink": "#1c2128", "muted": "#59636e", "line": "#e2e5e9"},
    "dark": {"paper": "#111111", "ink": "#e8eaed", "muted": "#a3abb5", "line": "#33383f"},
}
# The rank that is drawn grey and solid, for what is no group.
NEUTRAL_RANK = 15


class Style(NamedTuple):
    color: str
    shape: str
    dash: list[int]


def style_of(rank: int) -> Style:
    def picked(choices: list[Any]) -> Any:
        return choices[rank % len(choices)]

    return Style(picked(COLORS["light"]), picked(SHAPES), picked(DASHES))
