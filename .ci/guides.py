"""Runs the commands of the guides, and compares what they print with what the guides show.

    guides.py BINARY GUIDE...

docs/architecture.md, under "Writing a guide", gives the notation.
"""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
BUILT_PLUGINS = Path("guest-tools/built")
# The slowest command is a plugin's first build, which downloads its toolchain.
COMMAND_SECONDS = 600
BACKGROUND_SECONDS = 60
POLL_SECONDS = 0.02
WILDCARD = "…"
PLACEHOLDER = re.compile(r"<[a-z][a-z-]*>")
DIRECTIVE = re.compile(r"<!-- (file|not run): (.+) -->")
SHOW_STATUS = "echo $?"


class GuideError(Exception):
    """The guide is wrong at this line, or the product is."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"{line}: {message}")


@dataclass
class Command:
    line: int
    text: str
    shown: list[str] = field(default_factory=list)


@dataclass
class File:
    line: int
    path: str
    content: str


@dataclass
class NotRun:
    line: int
    reason: str


Step = Command | File | NotRun


def parse(guide: str) -> Iterator[Step]:
    """Every fenced block becomes steps, or is an error."""
    lines = enumerate(guide.splitlines(), start=1)
    previous = ""
    for number, line in lines:
        if line.startswith("```"):
            body = []
            for _, inner in lines:
                if inner == "```":
                    break
                body.append(inner)
            else:
                raise GuideError(number, "This block is never closed.")
            yield from parse_block(number, line.removeprefix("```"), previous, body)
        elif line.lstrip(" >").startswith(("```", "~~~", "$ ")):
            raise GuideError(number, "This would not be run. Start a block with ``` at the start of a line.")
        previous = line or previous


def parse_block(start: int, language: str, previous: str, body: list[str]) -> list[Step]:
    if directive := DIRECTIVE.fullmatch(previous):
        kind, value = directive.groups()
        return [File(start, value, "\n".join(body)) if kind == "file" else NotRun(start, value)]
    if language != "console" or not body or not body[0].startswith("$ "):
        raise GuideError(start, "A block is `console` and starts with `$ `, or follows `file:` or `not run:`.")
    commands: list[Command] = []
    for number, line in enumerate(body, start=start + 1):
        if commands and commands[-1].text.endswith("\\"):
            commands[-1].text += "\n" + line
        elif line.startswith("$ "):
            commands.append(Command(number, line.removeprefix("$ ")))
        else:
            commands[-1].shown.append(line)
    return list(commands)


def tidy(lines: list[str]) -> str:
    """Without the white space that a page cannot show."""
    text = "\n".join(line.rstrip() for line in lines).rstrip("\n")
    return text and text + "\n"


def compare(shown: list[str], printed: str, *, may_go_on: bool) -> dict[str, str] | None:
    """Gives the placeholders' values, or None if the output is not what was shown."""
    text = tidy(shown)
    pattern = ""
    for line in text.splitlines():
        if line.strip() == WILDCARD:
            pattern += r"(?:.*\n)*?"
        else:
            pattern += PLACEHOLDER.sub(r"([\\w.:/-]+)", escape(line)).replace(WILDCARD, ".*") + r"\n"
    match = (re.match if may_go_on else re.fullmatch)(pattern, tidy(printed.splitlines()))
    return dict(zip(PLACEHOLDER.findall(text), match.groups(), strict=True)) if match else None


def escape(line: str) -> str:
    """Leaves hyphens alone, so that a placeholder can still be found."""
    return re.escape(line).replace("\\-", "-")


class Terminal:
    """One bash for a whole guide, so that `cd`, `export`, `$?` and `$!` work as they do for a reader."""

    def __init__(self, scratch: Path, binary: Path) -> None:
        self.scratch = scratch
        self.home = scratch / "home"
        self.values: dict[str, str] = {}
        self.count = 0
        checkout = self.home / "scenegate"
        shutil.copytree(
            EXAMPLES, checkout / "examples", ignore=shutil.ignore_patterns("target", "node_modules", ".venv")
        )
        shutil.copytree(EXAMPLES.parent / BUILT_PLUGINS, checkout / BUILT_PLUGINS)
        (scratch / "bin").mkdir()
        (scratch / "bin" / "scenegate").symlink_to(binary)
        foreign = ("SCENEGATE_", "OPENCLAW_", "UNITYCTL_", "XDG_", "CLAUDE_", "CODEX_", "RUST_LOG")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        environment |= {"HOME": str(self.home), "PATH": f"{scratch / 'bin'}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
        self.bash = subprocess.Popen(
            ["bash"], stdin=subprocess.PIPE, cwd=checkout, env=environment, encoding="utf-8", start_new_session=True
        )

    def close(self) -> None:
        """Ends the shell's process group, which holds whatever the guide left running."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.bash.pid, signal.SIGKILL)
        self.bash.communicate()

    def enter(self, line: int, text: str) -> tuple[int, Path]:
        """Gives the command's exit status, and the file that gets both of its outputs."""
        self.count += 1
        output, status = self.scratch / f"{self.count}.output", self.scratch / f"{self.count}.status"
        assert self.bash.stdin
        self.bash.stdin.write(
            f'(exit "${{_status:-0}}"); eval {shlex.quote(text)} </dev/null >{shlex.quote(str(output))} 2>&1\n'
            f"_status=$?; echo $_status >{shlex.quote(str(status))}\n"
        )
        self.bash.stdin.flush()
        deadline = time.monotonic() + COMMAND_SECONDS
        while not (status.exists() and status.read_text()):
            if self.bash.poll() is not None or time.monotonic() > deadline:
                raise GuideError(line, f"$ {text}\nIt did not return. It printed:\n{self.read(output)}")
            time.sleep(POLL_SECONDS)
        return int(status.read_text()), output

    def read(self, output: Path) -> str:
        return output.read_text(encoding="utf-8", errors="replace").replace(str(self.home), "~")

    def write(self, file: File) -> None:
        status, output = self.enter(file.line, f"printf '%s\\n' {shlex.quote(file.content)} >{file.path}")
        if status:
            raise GuideError(file.line, self.read(output))

    def run(self, command: Command, *, may_fail: bool) -> None:
        text = PLACEHOLDER.sub(lambda name: self.values.get(name[0], name[0]), command.text)
        in_background = text.endswith("&")
        if in_background and not tidy(command.shown):
            raise GuideError(command.line, "A background command must show the output that says it is ready.")
        status, output = self.enter(command.line, text)
        deadline = time.monotonic() + (BACKGROUND_SECONDS if in_background else 0)
        while (values := compare(command.shown, self.read(output), may_go_on=in_background)) is None:
            if time.monotonic() >= deadline:
                shown, printed = tidy(command.shown), self.read(output)
                raise GuideError(command.line, f"$ {text}\n-- The guide shows:\n{shown}-- It printed:\n{printed}")
            time.sleep(POLL_SECONDS)
        self.values |= values
        if status and not may_fail:
            raise GuideError(command.line, f"$ {text}\nIt exited with {status}. If it should, show `$ {SHOW_STATUS}`.")


def check(guide: Path, binary: Path) -> int:
    """Gives the number of commands. It stops at the first fault, since later steps build on earlier ones."""
    steps = list(parse(guide.read_text(encoding="utf-8")))
    commands = sum(isinstance(step, Command) for step in steps)
    if not commands:
        raise GuideError(1, "The guide has no commands.")
    with (
        tempfile.TemporaryDirectory(prefix="scenegate-guide-", ignore_cleanup_errors=True) as scratch,
        contextlib.closing(Terminal(Path(scratch).resolve(), binary)) as terminal,
    ):
        for step, following in zip(steps, [*steps[1:], None], strict=True):
            if isinstance(step, Command):
                terminal.run(step, may_fail=isinstance(following, Command) and following.text == SHOW_STATUS)
            elif isinstance(step, File):
                terminal.write(step)
            else:
                print(f"NOT RUN: {guide}:{step.line}: {step.reason}", flush=True)
    return commands


def main(arguments: list[str]) -> int:
    if len(arguments) < 2:
        sys.exit(__doc__)
    binary = Path(arguments[0]).resolve()
    if not os.access(binary, os.X_OK):
        sys.exit(f"{binary} is not a program. Run `cargo build`, or name another in SCENEGATE_BIN.")
    failed = False
    for guide in map(Path, arguments[1:]):
        started = time.monotonic()
        try:
            print(f"ok {guide}: {check(guide, binary)} commands in {time.monotonic() - started:.0f} s", flush=True)
        except GuideError as error:
            print(f"FAILED {guide}:{error}", flush=True)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
