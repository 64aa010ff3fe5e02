#!/usr/bin/env python3
"""The program in SOURCE was written for another judge. This calls it with the arguments that it
expects (FROM), and turns its ending into this judge's (TO). It starts no process."""

import os
import shutil
import sys
import threading
import traceback

FROM = TO = PARTIAL = SOURCE = ""
SCALE = PARTIAL_SCALE = 0.0
INTERACTS = 0
ARGUMENTS = [""]
# The settings go here.
GIVEN = sys.argv[1:]
FOLDER = GIVEN[2] if TO == "icpc" else "."


def path(name: str) -> str:
    return os.path.join(FOLDER, name)


def take(name: str) -> str:
    """The start of a file, which is then removed. It is empty if there is no such file."""
    if not os.path.exists(path(name)):
        return ""
    with open(path(name), encoding="utf-8", errors="replace") as file:
        text = file.read(4096)
    os.remove(path(name))
    return text


def put(name: str, text: str) -> None:
    with open(path(name), "a", encoding="utf-8") as file:
        file.write(text)


def scaled(text: str, scale: float) -> float:
    """A scale is the number that means full marks. -1 is a fraction or a percentage, and with -2
    any number earns nothing. A share outside 0 to 1 means that the program has failed."""
    try:
        number = float(text.replace(")", " ").split()[0])
        if scale == -1:
            scale = 100 if number > 1 else 1
        return 0 if scale == -2 else number / scale
    except (ValueError, IndexError, ZeroDivisionError):
        return -1


def run(arguments: "list[str]") -> int:
    """The program's exit status, or -1 if it crashes."""
    sys.argv[1:] = arguments
    status = 0
    try:
        scope = {"__name__": "__main__", "__file__": __file__}
        exec(compile(SOURCE, "program", "exec"), scope)  # noqa: S102
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(ending.code, file=sys.stderr)
        status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        status = -1
    # Files that the program left open must be complete before they are read.
    for stream in [*scope.values(), sys.stdout, sys.stderr]:
        try:
            getattr(stream, "flush", int)()
        except (OSError, TypeError, ValueError):
            continue
    return status


def arrange() -> "list[str]":
    """A checker's or an interactor's own arguments. It diverts what the program prints."""
    output, answer = (GIVEN[1], GIVEN[2]) if TO == "testlib" else (GIVEN[2], GIVEN[1])
    if TO == "icpc":
        output = path("juror-output")
    if TO == "icpc" and FROM != "icpc" and not INTERACTS:
        with open(output, "wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
    if TO != "icpc" and FROM == "icpc" and not INTERACTS:
        os.dup2(os.open(output, os.O_RDONLY), 0)
    for stream, name in [(2, "juror-stderr")] + ([] if INTERACTS else [(1, "juror-stdout")]):
        os.dup2(os.open(path(name), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644), stream)
    of_lemon = [f"{SCALE:.0f}", path("juror-score"), path("juror-message")]
    own = {"icpc": [answer, path("")], "cms": [answer, output], "lemon": [output, answer, *of_lemon]}
    return [GIVEN[0], *own.get(FROM, [output, answer]), *ARGUMENTS]


def verdict(status: int) -> "tuple[float, str]":
    """The share that the output has earned, and the message."""
    printed, said = take("juror-stdout"), take("juror-stderr")
    if FROM == "testlib":
        if said.startswith("partially correct ("):
            return scaled(said.partition("(")[2], PARTIAL_SCALE), said
        if status == 7:
            return scaled(said.partition("points ")[2], SCALE), said
        return {0: 1, 1: 0, 2: 0, 4: 0, 8: 0}.get(status, -1), said or printed
    if FROM == "icpc":
        score, multiplier = take("score.txt"), take("score_multiplier.txt")
        said = take("judgemessage.txt") or said
        if status != 42 or SCALE == -2:
            return {42: 1, 43: 0}.get(status, -1), said
        return scaled(score, SCALE) if score else scaled(multiplier or "1", 1), said
    if status != 0 or said.startswith("Judge Failure"):
        return -1, said
    if FROM == "cms":
        return scaled(printed, 1), said
    return min(scaled(take("juror-score"), SCALE), 1), take("juror-message")


def main() -> int:
    if TO == "validator":
        named = ["/dev/stdin"] if FROM == "named" else []
        return 42 if run(named + (GIVEN or ARGUMENTS)) == 0 else 43
    stdout, stderr = os.dup(1), os.dup(2)
    status = run(arrange())
    share, message = verdict(status)
    if 0 < share < 1 and PARTIAL != "counts":
        share = 0 if PARTIAL == "rejected" else -1
    if not 0 <= share <= 1:
        # Hydro takes anything on standard error for a verdict.
        failure = f"the program ended with status {status} and no usable verdict: {message}\n"
        os.write(stdout if TO == "testlib" else stderr, failure.encode())
        return 3
    if TO == "cms":
        os.write(stdout, f"{share:.12g}\n".encode())
        word = "success" if share == 1 else "partial" if share else "wrong"
        os.write(stderr, f"translate:{word}\n".encode())
        return 0
    if TO == "testlib":
        start = "ok " if share == 1 else f"points {share:.12f} " if share else "wrong answer "
        os.write(stderr, (message if message.startswith(start) else start + message).encode())
        return 0 if share == 1 else 7 if share else 1
    put("judgemessage.txt", message)
    # A legacy package passes the test's points, since it wants a score and not a share.
    if share and len(GIVEN) > 3 and GIVEN[3][:1].isdigit():
        put("score.txt", f"{share * float(GIVEN[3]):.12g}\n")
    elif 0 < share < 1:
        put("score_multiplier.txt", f"{share:.12g}\n")
    return 42 if share else 43


# The streams are flushed, and an interactor's may be broken, which would change the status.
os._exit(main())
