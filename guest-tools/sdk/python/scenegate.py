"""Write scenegate tools in Python.

A tool is a function of a `Context` and its parameters. Its docstring describes it, and its annotations give its schema.
"""

from __future__ import annotations

import inspect
import json as _json
import sys
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

import scenegate_schema

if TYPE_CHECKING:
    from scenegate_tools import Tools

Function = TypeVar("Function", bound=Callable[..., object])
Settings = TypeVar("Settings")


class ToolError(Exception):
    """A failure that the caller gets as a plain message, with no traceback."""


class EditorError(ToolError):
    """An Editor call that did not succeed.

    Its `kind` is denied, unavailable, failed, outcome-unknown or limit-exceeded.
    """

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class HttpError(ToolError):
    """A request that was denied, or got no response."""


@dataclass
class Request:
    method: str
    url: str
    headers: dict[str, str]
    body: bytes


@dataclass
class Response:
    """A server's answer, whatever its status. The names of its headers are in lower case."""

    status: int
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""

    def text(self) -> str:
        return self.body.decode("utf-8-sig")

    def json(self) -> Any:
        return _json.loads(self.text())


@dataclass
class Secret:
    """A value that the gateway adds to each request for one host. The tool never gets it.

    With no `header`, it goes as `Authorization: Bearer <value>`.
    """

    name: str
    host: str
    header: str | None = None
    prefix: str | None = None


def _no_network(request: Request) -> Response:
    raise HttpError("This test has no network. Give its Context one.")


@dataclass
class _Names:
    """Hands each attribute's name to a function. A final `_` is dropped, since it only avoids a keyword."""

    _get: Callable[[str], object]

    def __getattr__(self, name: str) -> object:
        return self._get(name.removesuffix("_"))


@dataclass
class Context:
    """A running tool's way to the Editor, the project's files, its settings and state, the network and the caller."""

    project: Path
    """The folder that holds Assets. Only a tool that declares `reads_project_files` can read below it."""
    editor: Callable[[str, Mapping[str, object]], Any]
    state: MutableMapping[str, Any] = field(default_factory=dict)
    """JSON values, for a tool that declares `keeps_state`. A failed run's writes, and a plan's, are dropped."""
    read_settings: Callable[[], Mapping[str, Any]] = dict
    network: Callable[[Request], Response] = _no_network

    def call(self, tool: str, parameters: Mapping[str, object] | None = None) -> Any:
        """Calls a tool that the running one lists in `calls` or `uses`."""
        return self.editor(tool, parameters or {})

    @property
    def tools(self) -> Tools:
        """The built-in tools with their types, as in `context.tools.gameobject.find(tag="Enemy")`."""

        def caller(tool: str) -> Callable[..., Any]:
            return lambda **given: self.call(tool, {key.removesuffix("_"): value for key, value in given.items()})

        return cast("Tools", _Names(lambda family: _Names(lambda verb: caller(f"{family}.{verb}"))))

    def settings(self, kind: type[Settings]) -> Settings:
        """The operator's values, in the dataclass that the plugin has declared as its `settings`."""
        return kind(**self.read_settings())

    def fetch(
        self,
        url: str,
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: bytes = b"",
        json: object = None,
    ) -> Response:
        """Asks one of the tool's `hosts`. A status such as 404 is no error, and no redirect is followed."""
        all_headers = {name.lower(): value for name, value in (headers or {}).items()}
        if json is not None:
            body = _json.dumps(json, allow_nan=False, separators=(",", ":")).encode()
            all_headers.setdefault("content-type", "application/json")
        return self.network(Request(method.upper(), url, all_headers, body))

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
    uses: list[str] = field(default_factory=list)
    keeps_state: bool = False
    hosts: list[str] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)
    result_schema: dict[str, object] | None = None


@dataclass
class Plugin:
    """A named set of tools. `plugin.py` holds one, called `plugin`."""

    name: str
    version: str
    description: str
    tools: dict[str, Tool] = field(default_factory=dict)
    settings: type | None = None
    """A dataclass, whose fields are the settings that an operator can give."""

    def tool(
        self,
        verb: str,
        *,
        access: Literal["read-only", "project-changing"],
        calls: Sequence[str] = (),
        uses: Sequence[str] = (),
        reads_project_files: bool = False,
        keeps_state: bool = False,
        hosts: Sequence[str] = (),
        secrets: Sequence[Secret] = (),
        returns: object = None,
    ) -> Callable[[Function], Function]:
        """Adds the decorated function as `<name>.<verb>`. The gateway holds it to all that is declared here."""
        name = f"{self.name}.{verb}"
        if access not in ("read-only", "project-changing"):
            raise ValueError(f'The access of {name} must be "read-only" or "project-changing".')
        if name in self.tools:
            raise ValueError(f"{name} is declared twice.")

        def add(run: Function) -> Function:
            self.tools[name] = Tool(
                run,
                description=inspect.getdoc(run) or "",
                schema=scenegate_schema.of_parameters(run),
                changes_project=access == "project-changing",
                calls=list(calls),
                reads_project_files=reads_project_files,
                uses=list(uses),
                keeps_state=keeps_state,
                hosts=list(hosts),
                secrets=list(secrets),
                result_schema=None if returns is None else scenegate_schema.describe(returns, is_result=True),
            )
            return run

        return add
