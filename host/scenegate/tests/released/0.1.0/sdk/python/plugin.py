from pathlib import Path
from typing import Annotated, Any, Literal

from scenegate import Context, EditorError, Plugin, ToolError

plugin = Plugin("survey", "1.2.3", "Uses the whole SDK")


@plugin.tool("count", access="read-only", calls=["gameobject.find"])
def count(context: Context, tag: Annotated[str, "The tag to look for."]) -> object:
    """Count the objects with a tag."""
    context.progress(0, 2)
    context.progress(1, 2, "Counting")
    objects = context.call("gameobject.find", {"tag": tag, "depth": 0})
    return {"count": len(objects), "names": [found["name"] for found in objects]}


@plugin.tool("echo", access="read-only")
def echo(
    context: Context,
    whole: int,
    ratio: float,
    flag: bool,
    names: list[str],
    extra: dict[str, Any],
    axis: Literal["x", "y"] | None = None,
    either: int | str = 0,
    anything: Any = None,
) -> object:
    """Give the arguments back."""
    return {"whole": whole, "ratio": ratio, "flag": flag, "names": names, "extra": extra, "axis": axis}


@plugin.tool("attempt", access="read-only", calls=("scene.list", "scene.save"))
def attempt(context: Context, tool: str) -> object:
    """Say how a call fails."""
    try:
        context.call(tool)
    except EditorError as error:
        assert isinstance(error, ToolError)
        return {"kind": error.kind, "isExplained": str(error) != ""}
    return "answered"


@plugin.tool("spawn", access="project-changing", calls=["gameobject.create"])
def spawn(context: Context, names: list[str], regret: bool = False) -> int:
    """Make objects."""
    for name in names:
        context.call("gameobject.create", {"name": name})
    if regret:
        raise ToolError("On second thoughts, no.")
    return len(names)


@plugin.tool("peek", access="read-only", reads_project_files=True)
def peek(context: Context, path: str) -> str:
    """Read a file."""
    return (context.project / path).read_text(encoding="utf-8-sig").strip()


@plugin.tool("rehearse", access="read-only")
def rehearse(context: Context, tag: str) -> object:
    """Run a tool with no gateway."""
    pretend = Context(project=Path("nowhere"), editor=lambda tool, parameters: [{"name": parameters["tag"]}])
    return {"isCounted": tag in str(count(pretend, tag)), "required": plugin.tools["survey.count"].schema["required"]}
