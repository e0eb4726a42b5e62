"""Turn every way a command can stop into one line and an exit code."""

import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from typer import TyperException

from ghirbal.errors import GhirbalError

_STOPPING = (signal.SIGINT, signal.SIGTERM)
_CLOSED_PIPE = 1  # As Typer ends, when the pipe closes inside a command.


def run_to_end(command: Callable[[], int | None]) -> int:
    """Run a command and give its exit code. Only a fault in Ghirbal itself leaves a traceback."""
    received: list[int] = []

    def stop(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt  # An exception lets half-written files remove themselves.

    heeded = [number for number in _STOPPING if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, stop) for number in heeded}
    try:
        code = _run(command)
    except (KeyboardInterrupt, Exception):
        # Compiled code passes an interruption on as an error of its own, such as Numba's SystemError.
        if not received:
            raise
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return 128 + received[0] if received else code


def _run(command: Callable[[], int | None]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a redirected stream would otherwise get a code page, most often one with no Arabic.
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        code = command() or 0
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_unwritten_output()
        return _CLOSED_PIPE
    except TyperException as error:
        context = getattr(error, "ctx", None)
        advice = f" See '{context.command_path} --help'." if context else ""
        message = error.format_message()
        return _fail(message + ("" if message.endswith((".", "?", "?)")) else ".") + advice, error.exit_code)
    except GhirbalError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(
            f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
        )
    except MemoryError:
        return _fail("There is not enough memory for this. Try a smaller file.")
    return code


def _fail(message: str, code: int = 1) -> int:
    from ghirbal.cli.terminal import say

    try:
        sys.stdout.flush()
    except OSError:
        _drop_unwritten_output()
    with suppress(OSError):
        say(f"Error: {message}", "red")
    return code


def _drop_unwritten_output() -> None:
    """Python flushes standard output as it exits, and would report the same failure again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
