"""Finds work that C# scripts do in every frame and need to do only once."""

import re
from collections.abc import Iterator
from typing import Annotated

from scenegate import Context, Plugin, ToolError

plugin = Plugin("frame-cost", "1.0.0", "Finds avoidable per-frame work in scripts")

COMMENT_OR_TEXT = re.compile(
    r"""//[^\n]*|/\*.*?\*/|@"(?:[^"]|"")*"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'""", re.DOTALL
)
PER_FRAME = re.compile(r"\bvoid\s+((?:Fixed|Late)?Update)\s*\(\s*\)\s*(\{|=>)")
LOOKUP = re.compile(r"\b(GetComponents?(?:In\w+)?|Find\w*Objects?(?:Of|By|With)\w+|GameObject\.Find\w*)\s*[<(]")
BRACE = re.compile(r"[{}]")


@plugin.tool("check", access="read-only", reads_project_files=True)
def check(context: Context, folder: Annotated[str, "The folder to check, with its subfolders."] = "Assets") -> object:
    """Find Update, LateUpdate and FixedUpdate methods that look up objects or components, or are empty."""
    root = context.project / folder
    if not root.is_dir():
        raise ToolError(f"The project has no folder {folder}.")
    scripts = sorted(file for file in root.rglob("*.cs", case_sensitive=False) if file.is_file())
    findings = []
    for done, script in enumerate(scripts):
        path = script.relative_to(context.project).as_posix()
        context.progress(done, len(scripts), path)
        code = COMMENT_OR_TEXT.sub(blank, script.read_text(encoding="utf-8-sig", errors="replace"))
        for kind, offset, message in faults(code):
            findings.append({"kind": kind, "path": path, "line": code.count("\n", 0, offset) + 1, "message": message})
    return {"checked": len(scripts), "findings": findings}


def blank(match: re.Match[str]) -> str:
    """Keeps the line breaks, so that line numbers hold."""
    return "\n" * match[0].count("\n") or " "


def faults(code: str) -> Iterator[tuple[str, int, str]]:
    for method in PER_FRAME.finditer(code):
        name, start = method[1], method.end()
        end = block_end(code, start) if method[2] == "{" else code.find(";", start)
        if not code[start:end].strip():
            yield "empty-callback", method.start(), f"{name} is empty, but Unity still calls it. Delete it."
        for lookup in LOOKUP.finditer(code, start, end):
            yield "lookup-each-frame", lookup.start(), f"{name} calls {lookup[1]}. Keep its result in a field."


def block_end(code: str, start: int) -> int:
    depth = 1
    for brace in BRACE.finditer(code, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return len(code)
