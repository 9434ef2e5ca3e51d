"""Uses each part of the SDK that the examples do not, as tour.rs and tour.js do."""

from dataclasses import dataclass

from scenegate import Context, HttpError, Plugin, Secret


@dataclass
class Settings:
    word: str


plugin = Plugin("tour", "1.0.0", "", settings=Settings)


@plugin.tool(
    "visit",
    access="project-changing",
    keeps_state=True,
    uses=["project.checkMetas"],
    hosts=["127.0.0.1"],
    secrets=[Secret("KEY", "127.0.0.1")],
)
def visit(context: Context) -> object:
    word = context.settings(Settings).word
    context.state["visits"] = context.state.get("visits", 0) + 1
    context.state.pop("old", None)
    body = {"word": word, "long": word * 2000}
    response = context.fetch("http://127.0.0.1:9/words?all=1", method="POST", headers={"X-Word": "given"}, json=body)
    failure = None
    try:
        context.fetch("http://127.0.0.1:9")
    except HttpError as error:
        failure = str(error)
    return {
        "keys": list(context.state),
        "response": [response.status, response.headers["etag"], response.json()],
        "failure": failure,
        "other": context.call("project.checkMetas"),
    }


@plugin.tool("lamp", access="project-changing", calls=["gameobject.create", "component.add"])
def lamp(context: Context) -> object:
    lamp = context.tools.gameobject.create(name="Lamp")
    return context.tools.component.add(gameObject=lamp["id"], type="Light")["id"]
