"""Joins the plugin in `plugin.py` to the WIT world."""

# A component holds only the modules that were imported while it was built, and Unity's files often start with a BOM.
import encodings.utf_8_sig  # noqa: F401
import json
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from componentize_py_types import Err
from plugin import plugin
from scenegate import Context, EditorError, Tool, ToolError
from wit_world import exports
from wit_world.exports import tools
from wit_world.imports import editor

KINDS = {
    editor.Error_Denied: "denied",
    editor.Error_Unavailable: "unavailable",
    editor.Error_Failed: "failed",
    editor.Error_OutcomeUnknown: "outcome-unknown",
    editor.Error_LimitExceeded: "limit-exceeded",
}
MAX_FRAMES = 20


class Tools(exports.Tools):
    def describe(self) -> tools.Manifest:
        declared = [declare(name, tool) for name, tool in plugin.tools.items()]
        return tools.Manifest(plugin.name, plugin.version, plugin.description, declared)

    def run(self, tool: str, arguments: str) -> str:
        if tool not in plugin.tools:
            raise Err(f"The plugin {plugin.name} has no tool {tool}.")
        try:
            result = plugin.tools[tool].run(Context(Path("/project"), call_editor), **json.loads(arguments))
            return json.dumps(result, allow_nan=False)
        except ToolError as error:
            raise Err(str(error)) from None
        except Exception as error:  # noqa: BLE001
            raise Err(explain(error)) from None


def declare(name: str, tool: Tool) -> tools.Tool:
    access = tools.Access.PROJECT_CHANGING if tool.changes_project else tools.Access.READ_ONLY
    return tools.Tool(name, tool.description, access, json.dumps(tool.schema), tool.calls, tool.reads_project_files)


def call_editor(tool: str, parameters: Mapping[str, object]) -> Any:
    try:
        return json.loads(editor.call(tool, json.dumps(dict(parameters), allow_nan=False)))
    except Err as error:
        raise EditorError(KINDS[type(error.value)], error.value.value) from None


def explain(error: Exception) -> str:
    """The innermost frame comes first. `traceback`'s own formatting imports modules as it runs."""
    frames = [
        f"    at {frame.f_code.co_qualname} ({Path(frame.f_code.co_filename).name}:{line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return "\n".join([f"{type(error).__name__}: {error}", *reversed(frames[-MAX_FRAMES:])])
