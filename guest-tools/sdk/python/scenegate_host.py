"""Settings, state and requests, through the standard WASI interfaces."""

import json
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from componentize_py_types import Err
from scenegate import HttpError, Request, Response, ToolError
from wit_world.imports import outgoing_handler, streams, types, wasi_config_store, wasi_keyvalue_store

MAX_WRITE_BYTES = 4096
READ_BYTES = 65_536
SCHEMES: dict[str, types.Scheme] = {"http": types.Scheme_Http(), "https": types.Scheme_Https()}


def settings() -> dict[str, Any]:
    return {key: json.loads(value) for key, value in wasi_config_store.get_all()}


class State(MutableMapping[str, Any]):
    @cached_property
    def _bucket(self) -> wasi_keyvalue_store.Bucket:
        return wasi_keyvalue_store.open("")

    def __getitem__(self, key: str) -> Any:
        with _explained():
            stored = self._bucket.get(key)
        if stored is None:
            raise KeyError(key)
        return json.loads(stored)

    def __setitem__(self, key: str, value: Any) -> None:
        with _explained():
            self._bucket.set(key, json.dumps(value, allow_nan=False, separators=(",", ":")).encode())

    def __delitem__(self, key: str) -> None:
        with _explained():
            if not self._bucket.exists(key):
                raise KeyError(key)
            self._bucket.delete(key)

    def __iter__(self) -> Iterator[str]:
        with _explained():
            pages = [self._bucket.list_keys(None)]
            while pages[-1].cursor is not None:
                pages.append(self._bucket.list_keys(pages[-1].cursor))
        return (key for page in pages for key in page.keys)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Err as error:
        failure = ToolError(getattr(error.value, "value", "The tool has no state. It must declare keeps_state."))
    else:
        return
    raise failure


def fetch(request: Request) -> Response:
    try:
        return _exchange(request)
    except Err as error:
        why = _reason(error.value)
    raise HttpError(f"{request.method} {request.url} failed: {why}")


def _exchange(request: Request) -> Response:
    url = urlsplit(request.url)
    if url.scheme not in SCHEMES:
        raise Err(None)
    outgoing = types.OutgoingRequest(
        types.Fields.from_list([(name, value.encode()) for name, value in request.headers.items()])
    )
    outgoing.set_method(types.Method_Other(request.method))
    outgoing.set_scheme(SCHEMES[url.scheme])
    outgoing.set_authority(url.netloc)
    outgoing.set_path_with_query((url.path or "/") + (f"?{url.query}" if url.query else ""))
    body = outgoing.body()
    with outgoing_handler.handle(outgoing, None) as pending:
        # Where the request was refused or cut off, the response says why better than the stream does.
        with suppress(Err):
            with body.write() as stream:
                for start in range(0, len(request.body), MAX_WRITE_BYTES):
                    stream.blocking_write_and_flush(request.body[start : start + MAX_WRITE_BYTES])
            types.OutgoingBody.finish(body, None)
        with pending.subscribe() as ready:
            ready.block()
        outcome: Any = pending.get()
    if isinstance(outcome.value, Err):
        raise outcome.value
    with outcome.value.value as response:
        return _read(response)


def _read(response: types.IncomingResponse) -> Response:
    with response.headers() as fields:
        headers = {name.lower(): value.decode(errors="replace") for name, value in fields.entries()}
    body = bytearray()
    with response.consume() as incoming, incoming.stream() as stream:
        try:
            while True:
                body += stream.blocking_read(READ_BYTES)
        except Err as error:
            if not isinstance(error.value, streams.StreamError_Closed):
                raise
    return Response(response.status(), headers, bytes(body))


def _reason(error: object) -> str:
    match error:
        case types.ErrorCode_InternalError(str(message)):
            return message
        case types.ErrorCode_HttpRequestDenied():
            return "the request was denied."
        case streams.StreamError_LastOperationFailed(cause):
            return cause.to_debug_string()
        case None | types.HeaderError_InvalidSyntax() | types.HeaderError_Forbidden():
            return "its URL, method or a header is not valid."
        case _:
            return type(error).__name__.removeprefix("ErrorCode_")
