"""Turns annotations into JSON Schemas."""

import dataclasses
import inspect
from collections.abc import Callable
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

_JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    NoneType: "null",
}
_NO_DEFAULT = inspect.Parameter.empty


def of_parameters(run: Callable[..., object]) -> dict[str, object]:
    """Of a tool's function, whose first parameter is the context."""
    parameters = list(inspect.signature(run, eval_str=True).parameters.values())[1:]
    return _object({parameter.name: (parameter.annotation, parameter.default) for parameter in parameters})


def of_settings(settings: type) -> dict[str, object]:
    """Of a dataclass."""

    def default(field: dataclasses.Field[object]) -> object:
        if field.default_factory is not dataclasses.MISSING:
            return field.default_factory()
        return _NO_DEFAULT if field.default is dataclasses.MISSING else field.default

    hints = get_type_hints(settings, include_extras=True)
    return _object({field.name: (hints[field.name], default(field)) for field in dataclasses.fields(settings)})


def _object(members: dict[str, tuple[Any, object]]) -> dict[str, object]:
    properties = {
        name: describe(annotation) | ({} if default is _NO_DEFAULT or default is None else {"default": default})
        for name, (annotation, default) in members.items()
    }
    required = [name for name, (_, default) in members.items() if default is _NO_DEFAULT]
    return {"type": "object", "properties": properties, "required": required}


def describe(annotation: Any, *, is_result: bool = False) -> dict[str, object]:
    """In a result, `None` is a value. Elsewhere it means that none was given."""

    def inner(part: Any) -> dict[str, object]:
        return describe(part, is_result=is_result)

    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return inner(arguments[0]) | {"description": arguments[1]}
    if origin in (Required, NotRequired):
        return inner(arguments[0])
    if origin is Literal:
        return inner(type(arguments[0])) | {"enum": list(arguments)}
    if origin in (Union, UnionType):
        kinds = [kind for kind in arguments if is_result or kind is not NoneType]
        return inner(kinds[0]) if len(kinds) == 1 else {"anyOf": [inner(kind) for kind in kinds]}
    if origin is list:
        return {"type": "array", "items": inner(arguments[0])}
    if is_typeddict(annotation):
        properties = {key: inner(hint) for key, hint in get_type_hints(annotation, include_extras=True).items()}
        required = [key for key in properties if key in annotation.__required_keys__]
        return {"type": "object", "properties": properties, "required": required}
    if annotation in (Any, inspect.Parameter.empty):
        return {}
    if (origin or annotation) not in _JSON_TYPES:
        raise TypeError(f"JSON cannot hold a {annotation}: use str, int, float, bool, list, dict or a TypedDict.")
    return {"type": _JSON_TYPES[origin or annotation]}
