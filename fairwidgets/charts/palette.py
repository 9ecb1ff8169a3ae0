"""How a group looks. Its rank by size picks from lists whose lengths keep repeats far apart."""

from typing import Any, NamedTuple

# Okabe and Ito's colours, adjusted to keep their contrast on each background.
COLORS = {
    "light": [
        "#0072b2",
        "#d55e00",
        "#008a66",
        "#b85c92",
        "#a87400",
        "#3f93c4",
        "#6b4fbb",
        "#666666",
    ],
    "dark": [
        "#56b4e9",
        "#f5904a",
        "#2cc49c",
        "#e597c2",
        "#e9c13f",
        "#9ad0f0",
        "#ab97ee",
        "#b5b5b5",
    ],
}
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right"]
DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4]]
INKS = {
    "light": {"ink": "#1c2128", "muted": "#59636e", "line": "#e2e5e9"},
    "dark": {"ink": "#e8eaed", "muted": "#a3abb5", "line": "#33383f"},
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
