from typing import Annotated

from scenegate import Context, Plugin

plugin = Plugin("my-plugin", "0.1.0", "Finds objects by tag")


@plugin.tool("tagged", access="read-only", calls=["gameobject.find"])
def tagged(context: Context, tag: Annotated[str, "The tag to look for."] = "Player") -> object:
    """List the scene's objects that have a tag."""
    objects = context.call("gameobject.find", {"tag": tag, "depth": 0})
    return {"count": len(objects), "names": [found["name"] for found in objects]}
