"""Joins the plugin in `plugin.py` to the WIT world."""

# A component holds only the modules that were imported while it was built, and Unity's files often start with a BOM.
import encodings.utf_8_sig  # noqa: F401
import json
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import scenegate_host
import scenegate_schema
from componentize_py_types import Err
from plugin import plugin
from scenegate import Context, EditorError, Secret, Tool, ToolError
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
        settings = json.dumps(scenegate_schema.of_settings(plugin.settings)) if plugin.settings else None
        return tools.Manifest(plugin.name, plugin.version, plugin.description, settings, declared)

    def run(self, tool: str, arguments: str) -> str:
        if tool not in plugin.tools:
            raise Err(f"The plugin {plugin.name} has no tool {tool}.")
        state, settings, network = scenegate_host.State(), scenegate_host.settings, scenegate_host.fetch
        context = Context(Path("/project"), call_editor, state, settings, network)
        try:
            result = plugin.tools[tool].run(context, **json.loads(arguments))
            return json.dumps(result, allow_nan=False)
        except ToolError as error:
            raise Err(str(error)) from None
        except Exception as error:  # noqa: BLE001
            raise Err(explain(error)) from None


def declare(name: str, tool: Tool) -> tools.Tool:
    return tools.Tool(
        name=name,
        description=tool.description,
        access=tools.Access.PROJECT_CHANGING if tool.changes_project else tools.Access.READ_ONLY,
        input_schema=json.dumps(tool.schema),
        result_schema=None if tool.result_schema is None else json.dumps(tool.result_schema),
        editor_tools=tool.calls,
        plugin_tools=tool.uses,
        reads_project_files=tool.reads_project_files,
        keeps_state=tool.keeps_state,
        hosts=tool.hosts,
        secrets=[declare_secret(secret) for secret in tool.secrets],
    )


def declare_secret(secret: Secret) -> tools.Secret:
    usual_prefix = "" if secret.header else "Bearer "
    prefix = usual_prefix if secret.prefix is None else secret.prefix
    return tools.Secret(secret.name, secret.host, secret.header or "Authorization", prefix)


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
