"""Keeps Assets/Localization in step with a translation service.

tests/mock_service.py is such a service. For yours, change HOST and `download`.
"""

import json
from dataclasses import dataclass
from typing import Annotated, TypedDict
from urllib.parse import quote

from scenegate import Context, Plugin, Secret, ToolError

HOST = "127.0.0.1"
SECRETS = [Secret("API_KEY", HOST)]

type Strings = dict[str, str]


@dataclass
class Settings:
    locales: Annotated[list[str], "The languages to keep in step, such as fr and ja."]
    service: Annotated[str, "The service's URL."] = f"http://{HOST}:8765"
    folder: Annotated[str, "Holds a JSON file of keys and texts for each language."] = "Assets/Localization"
    source: Annotated[str, "The language in which the game is written."] = "en"


class Finding(TypedDict):
    kind: str
    path: str
    message: str


class Status(TypedDict):
    findings: list[Finding]


plugin = Plugin("translate", "1.0.0", "Keeps translations in step with a service", settings=Settings)


@plugin.tool(
    "status",
    access="read-only",
    reads_project_files=True,
    keeps_state=True,
    hosts=[HOST],
    secrets=SECRETS,
    returns=Status,
)
def status(context: Context) -> Status:
    """List the texts that nobody has translated yet, and the language files that are behind the service."""
    settings = context.settings(Settings)
    keys = source_keys(context, settings)
    findings = []
    for locale in settings.locales:
        path, latest = file_of(settings, locale), download(context, settings, locale, keys)
        if latest != read(context, path):
            findings.append(
                Finding(kind="behind", path=path, message="The service has other texts. Run translate.sync.")
            )
        missing = (key for key in keys if key not in latest)
        findings += [Finding(kind="untranslated", path=path, message=f"{key} has no translation.") for key in missing]
    return {"findings": findings}


@plugin.tool(
    "sync",
    access="project-changing",
    calls=["script.write"],
    reads_project_files=True,
    keeps_state=True,
    hosts=[HOST],
    secrets=SECRETS,
)
def sync(context: Context) -> object:
    """Replace each language's file with the service's translations, where they differ."""
    settings = context.settings(Settings)
    keys = source_keys(context, settings)
    # Undo cannot take back a file, so none is written until every download has succeeded.
    latest = {file_of(settings, locale): download(context, settings, locale, keys) for locale in settings.locales}
    behind = [path for path, strings in latest.items() if strings != read(context, path)]
    for path in behind:
        content = json.dumps(latest[path], ensure_ascii=False, indent=2) + "\n"
        context.tools.script.write(path=path, content=content, overwrite=True, refresh=path == behind[-1])
    return {"written": behind}


def download(context: Context, settings: Settings, locale: str, keys: list[str]) -> Strings:
    """The translations of these keys. The service sends a language again only when it has changed."""
    url = f"{settings.service.rstrip('/')}/translations/{quote(locale, safe='')}"
    cached = context.state.get(url)
    response = context.fetch(url, headers={"If-None-Match": cached["etag"]} if cached else {})
    if response.status == 200:
        cached = {"etag": response.headers.get("etag"), "strings": response.json()}
        if cached["etag"]:
            context.state[url] = cached
    elif response.status in (401, 403):
        raise ToolError("The service refused the secret API_KEY.")
    elif response.status != 304 or not cached:
        raise ToolError(f"The service answered {response.status} for {locale}.")
    return {key: cached["strings"][key] for key in keys if cached["strings"].get(key)}


def source_keys(context: Context, settings: Settings) -> list[str]:
    if settings.source in settings.locales:
        raise ToolError(f"The setting locales must not hold the source language, {settings.source}.")
    path = file_of(settings, settings.source)
    strings = read(context, path)
    if not strings:
        raise ToolError(f"{path} is missing or empty. It holds the texts to translate.")
    return list(strings)


def file_of(settings: Settings, locale: str) -> str:
    return f"{settings.folder.rstrip('/')}/{locale}.json"


def read(context: Context, path: str) -> Strings:
    try:
        strings = json.loads((context.project / path).read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise ToolError(f"{path} is not JSON in UTF-8: {error}") from None
    if not isinstance(strings, dict):
        raise ToolError(f"{path} must be an object of keys and texts.")
    return strings
