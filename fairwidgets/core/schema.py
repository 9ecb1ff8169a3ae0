"""Shapes of JSON, as JSON Schema. Files and messages are checked against them, and the build
writes them out as the page's types. Fields that a shape does not name are allowed."""

from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]

TEXT: Json = {"type": "string"}
NUMBER: Json = {"type": "number"}
FLAG: Json = {"type": "boolean"}
COUNT: Json = {"type": "integer", "minimum": 0}
OBJECT: Json = {"type": "object"}
NULL: Json = {"type": "null"}


def record(required: Mapping[str, Json], optional: Mapping[str, Json] | None = None) -> Json:
    properties = {**required, **(optional or {})}
    return {"type": "object", "properties": properties, "required": list(required)}


def many(item: Json, least: int = 0) -> Json:
    return {"type": "array", "items": item, "minItems": least}


def row(*items: Json) -> Json:
    return {"type": "array", "prefixItems": list(items), "minItems": len(items), "items": False}


def among(*values: object) -> Json:
    return {"enum": list(values)}


def either(*shapes: Json) -> Json:
    return {"anyOf": list(shapes)}


def nullable(shape: Json) -> Json:
    return either(shape, NULL)


def named(name: str, shape: Json) -> Json:
    """A shape that the page knows as a type of this name."""
    return shape | {"title": name}


def check(value: Any, shape: Json) -> None:
    """Raise a ValueError that says where the value departs from the shape."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    error = best_match(Draft202012Validator(shape).iter_errors(value))
    if error is not None:
        cause = error.message if len(error.message) < 120 else f"...{error.message[-100:]}"
        raise ValueError(f"{error.json_path}: {cause}")


def fits(value: Any, shape: Json) -> bool:
    try:
        check(value, shape)
    except ValueError:
        return False
    return True
