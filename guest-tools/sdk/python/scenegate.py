"""Write scenegate tools in Python.

A tool is a function of a `Context` and its parameters. Its docstring describes it, and its annotations give its schema.
"""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

Function = TypeVar("Function", bound=Callable[..., object])

_JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}


class ToolError(Exception):
    """A failure that the caller gets as a plain message, with no traceback."""


class EditorError(ToolError):
    """An Editor call that did not succeed.

    Its `kind` is denied, unavailable, failed, outcome-unknown or limit-exceeded.
    """

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass
class Context:
    """A running tool's way to the Editor, the project's files and the caller."""

    project: Path
    """The folder that holds Assets. Only a tool that declares `reads_project_files` can read below it."""
    editor: Callable[[str, Mapping[str, object]], Any]

    def call(self, tool: str, parameters: Mapping[str, object] | None = None) -> Any:
        """Calls an Editor tool that the running tool lists in `calls`."""
        return self.editor(tool, parameters or {})

    def progress(self, done: int, total: int, text: str = "") -> None:
        """Moves the caller's progress bar."""
        print(f"progress {done}/{total}", *text.splitlines(), file=sys.stderr, flush=True)


@dataclass
class Tool:
    run: Callable[..., object]
    description: str
    schema: dict[str, object]
    changes_project: bool
    calls: list[str]
    reads_project_files: bool


@dataclass
class Plugin:
    """A named set of tools. `plugin.py` holds one, called `plugin`."""

    name: str
    version: str
    description: str
    tools: dict[str, Tool] = field(default_factory=dict)

    def tool(
        self,
        verb: str,
        *,
        access: Literal["read-only", "project-changing"],
        calls: Sequence[str] = (),
        reads_project_files: bool = False,
    ) -> Callable[[Function], Function]:
        """Adds the decorated function as `<name>.<verb>`. The gateway holds it to all that is declared here."""
        name = f"{self.name}.{verb}"
        if access not in ("read-only", "project-changing"):
            raise ValueError(f'The access of {name} must be "read-only" or "project-changing".')
        if name in self.tools:
            raise ValueError(f"{name} is declared twice.")

        def add(run: Function) -> Function:
            description, changes_project = inspect.getdoc(run) or "", access == "project-changing"
            self.tools[name] = Tool(run, description, _schema(run), changes_project, list(calls), reads_project_files)
            return run

        return add


def _schema(run: Callable[..., object]) -> dict[str, object]:
    parameters = list(inspect.signature(run, eval_str=True).parameters.values())[1:]
    properties = {}
    for parameter in parameters:
        has_default = parameter.default is not parameter.empty and parameter.default is not None
        default = {"default": parameter.default} if has_default else {}
        properties[parameter.name] = _describe(parameter.annotation) | default
    required = [parameter.name for parameter in parameters if parameter.default is parameter.empty]
    return {"type": "object", "properties": properties, "required": required}


def _describe(annotation: Any) -> dict[str, object]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _describe(arguments[0]) | {"description": arguments[1]}
    if origin is Literal:
        return _describe(type(arguments[0])) | {"enum": list(arguments)}
    if origin in (Union, UnionType):
        kinds = [kind for kind in arguments if kind is not NoneType]
        return _describe(kinds[0]) if len(kinds) == 1 else {"anyOf": [_describe(kind) for kind in kinds]}
    if origin is list:
        return {"type": "array", "items": _describe(arguments[0])}
    if annotation in (Any, inspect.Parameter.empty):
        return {}
    if (origin or annotation) not in _JSON_TYPES:
        raise TypeError(f"A tool's parameter cannot be a {annotation}: use str, int, float, bool, list or dict.")
    return {"type": _JSON_TYPES[origin or annotation]}
