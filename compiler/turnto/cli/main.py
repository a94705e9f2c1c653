"""The `turnto` command."""

import argparse
import gc
import io
import json
import keyword
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from turnto.cli.commands import Result
from turnto.cli.parsing import CommandParser
from turnto.diagnostics import CannotRun, did_you_mean
from turnto.host.refusals import as_refusal
from turnto.host.terminal import Progress, harmless, painted

COMMANDS = {
    "new": "start a book",
    "import": "turn a manuscript in another format into a Markdown book",
    "suggest": "propose the rules that the book's own words state, and write those that are certain",
    "serve": "play the book in a browser, which follows each change that you save",
    "check": "report what is wrong with the book, and prove what is right",
    "fix": "mend the slips that can have only one meaning, showing each change first",
    "explain": "say what an error or warning means, and how to mend it",
    "build": "check the book, then write its PDF and its playable page",
    "map": "draw the paragraphs and the ways between them",
    "odds": "work out the chance of each ending, and how hard the book is",
    "graph": "list the paragraphs, their numbers and their links",
    "lsp": "serve an editor, which then shows findings as you type",
    "renumber": "shuffle the numbers of the named paragraphs afresh",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"turnto {version('turnto')}")
        parser.exit()


def _parser(chosen: str) -> argparse.ArgumentParser:
    """Loads only the command that is chosen, so that it starts quickly."""
    if chosen not in COMMANDS and not chosen.startswith("-"):
        hint = did_you_mean(chosen, COMMANDS, f"the commands are {', '.join(COMMANDS)}.")
        hint = "write `turnto --help`." if chosen == "help" else hint
        raise CannotRun(f"There is no command `{chosen}`.", hint)
    parser = CommandParser(prog="turnto", description="Check a gamebook, and build its PDF and web page.")
    parser.set_defaults(parser=parser)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, about in COMMANDS.items():
        sub = subparsers.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.")
        if name == chosen:
            module = import_module(f"turnto.cli.commands.{name}{'_' if keyword.iskeyword(name) else ''}")
            module.add_arguments(sub)
            sub.set_defaults(run=module.run, parser=sub)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # A run makes many small objects and frees few, so collecting often would only cost time.
    gc.set_threshold(1_000_000, 50, 100)
    progress = Progress()
    try:
        return _run(sys.argv[1:] if arguments is None else arguments, progress)
    except KeyboardInterrupt:
        progress.clear()
        return 130


def _run(words: Sequence[str], progress: Progress) -> int:
    try:
        parser = _parser(words[0] if words else "--help")
        options, extra = parser.parse_known_args(words)
        options.parser.refuse_strays(words, extra)
    except CannotRun as error:
        _explain(error, "json" if {"json", "--format=json"} & set(words) else "text")
        return 2
    if "run" not in options:
        parser.print_help()
        return 2
    if options.format != "text" and isinstance(sys.stdout, io.TextIOWrapper):
        # Programs read UTF-8, whereas Windows would write to a pipe in its own code page.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        result: Result = options.run(options, progress)
        report = json.dumps(result.data, indent=1) if options.format == "json" else "\n".join(result.text)
    except Exception as error:
        progress.clear()
        _explain(as_refusal(error), options.format)
        return 2
    progress.clear()
    try:
        if result.data or (report and options.format != "json"):
            print(report, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            reason = (error.strerror or "it failed").lower()
            _explain(CannotRun(f"Cannot write the report: {reason}."), "text")
            return 2
    return result.status


def script() -> NoReturn:
    # Leaving by an exception stops other processes, and removes temporary and half-written files.
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", None)):
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    # numpy's arrays here are too small to share out, and its idle threads would spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Once glibc has freed a big block, of under 32 MB, it reuses smaller ones, and so maps fewer pages.
    bytes(31 << 20)
    status = main()
    # Looking for garbage on the way out would add a tenth to a build.
    gc.freeze()
    sys.exit(status)


def _explain(error: CannotRun, report_format: str) -> None:
    if report_format == "github":
        from turnto.cli.github import refusal_annotation

        print(refusal_annotation(error))
        return
    if report_format == "json":
        print(json.dumps({"error": error.message, "hint": error.hint}))
    lines = f"{error.message}\n  hint: {error.hint}" if error.hint else error.message
    print(
        f"{painted('error', 'error', sys.stderr)}:",
        "\n".join(map(harmless, lines.split("\n"))),
        file=sys.stderr,
    )
