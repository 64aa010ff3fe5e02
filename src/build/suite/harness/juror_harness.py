"""Runs one unit test, and reports on standard error. `judge/kind/suite.rs` reads the report.

The arguments are the framework, the test's file, its name as in `Class::function`, the modules
that students write, and the student's files. Standard input holds the word that signs the report.
With the framework and `--check`, it only tells whether the files that follow could be run.
"""

from __future__ import annotations

import functools
import importlib
import os
import re
import sys
import time
import traceback
import types
import unittest
from collections.abc import Callable
from typing import Any, NoReturn

# Where apt puts pytest. A Python from pyenv or conda does not look there.
DEBIAN_PACKAGES = "/usr/lib/python3/dist-packages"
# The judge keeps only the last few thousand bytes of standard error.
LONGEST_MESSAGE = 300


class Report:
    """Gathers what became of a test's cases. The first failure ends the run."""

    def __init__(self, asked: list[str], own_files: list[str]) -> None:
        self.word = sys.stdin.read().strip()
        # Tests may mock the streams, and the student's code may close them.
        self.stream = os.fdopen(os.dup(2), "w", encoding="utf-8", errors="replace")
        self.exit = os._exit
        self.process = os.getpid()
        self.asked = asked
        self.folder = os.getcwd() + os.sep
        self.own_files = {self.folder + name for name in own_files}
        self.has_passed = False
        self.skip_reason = "the framework does not find it"
        self.share: float | None = None

    def start(self) -> None:
        """Tells how much time went by before any code of the teacher's or the student's."""
        self.stream.write(f"juror-started {int(time.process_time() * 1e6)}\n")
        self.stream.flush()
        # The framework may have loaded a library that has the name of the student's module.
        for name in self.asked:
            sys.modules.pop(name, None)
        sys.path.insert(0, os.getcwd())

    def end(self, ending: str, message: str = "") -> NoReturn:
        # A copy that the student's code forked has no say.
        if os.getpid() == self.process:
            line = " ".join(message.replace(self.folder, "").split())[:LONGEST_MESSAGE]
            self.stream.write(f"\n{self.word} {ending} {line}\n")
            self.stream.flush()
        self.exit(0)

    def finish(self) -> NoReturn:
        if not self.has_passed:
            self.end("skipped", self.skip_reason)
        self.end_if_scored()
        self.end("passed")

    def end_if_scored(self) -> None:
        # A score worked out from NaN earns nothing. `max` keeps its first argument against NaN.
        if self.share is not None and not self.share >= 1:
            self.end("scored", f"{max(0, self.share):.9f}")

    def frames(self, error: BaseException) -> list[traceback.FrameSummary]:
        """Those in the teacher's and the student's files."""
        frames = traceback.extract_tb(error.__traceback__)
        return [frame for frame in frames if frame.filename.startswith(self.folder)]

    def is_students(self, error: BaseException | None) -> bool:
        return error is not None and any(it.filename in self.own_files for it in self.frames(error))

    def skip(self, reason: str, error: BaseException | None) -> None:
        if self.is_students(error):
            self.end("failed", "the code under test tried to skip the test")
        self.skip_reason = reason

    def fail_as_expected(self, error: BaseException) -> None:
        if isinstance(error, SystemExit):
            self.fail(error, False)
        self.has_passed = True

    def fail(self, error: BaseException, is_assertion: bool, case: str = "") -> NoReturn:
        said = "".join(traceback.format_exception_only(type(error), error))
        lack = self.lack(error)
        frames = "".join(traceback.format_list(self.frames(error)))
        self.stream.write((frames + (lack or said[:2000])).replace(self.folder, ""))
        if isinstance(error, Exception):
            self.end_if_scored()
        if is_assertion:
            said = str(error).strip().split("\n")[0] or "an assertion failed"
        elif isinstance(error, SystemExit):
            said = "the code called exit before the test had ended"
        self.end("failed" if is_assertion else "crashed", f"{case} {lack or said}")

    def lack(self, error: BaseException) -> str | None:
        """What the tests ask for and the student has not written, in plain words."""
        if isinstance(error, ModuleNotFoundError) and error.name in self.asked:
            return f"the tests need {error.name}.py, which was not handed in"
        name = re.match(r"cannot import name '(\w+)'", str(error))
        if name and isinstance(error, ImportError) and error.path in self.own_files:
            return None if self.is_students(error) else f"{error.path} does not define {name[1]}"
        return None


def offer_gradescope_utils(report: Report) -> None:
    """Stands in for the package, which may be absent, and looks for files where juror has none."""

    def unchanged(*_: Any, **__: Any) -> Callable[[Any], Any]:
        return lambda test: test

    def passing(**extra: Any) -> Callable[[Any], Any]:
        def decorate(test: Any) -> Any:
            return functools.wraps(test)(lambda *given, **named: test(*given, **{**named, **extra}))

        return decorate

    def partial_credit(weight: float) -> Callable[[Any], Any]:
        def set_score(score: float) -> None:
            report.share = score / weight if weight else None

        return passing(set_score=set_score)

    def check_submitted_files(paths: list[str], base: str = "") -> list[str]:
        return [path for path in paths if not os.path.isfile(report.folder + path)]

    package = "gradescope_utils.autograder_utils"
    contents: dict[str, dict[str, Any]] = {
        "gradescope_utils": {},
        package: {},
        f"{package}.decorators": {
            **dict.fromkeys(["weight", "number", "visibility", "hide_errors", "tags"], unchanged),
            "leaderboard": lambda *_, **__: passing(set_leaderboard_value=lambda _: None),
            "partial_credit": partial_credit,
        },
        f"{package}.files": {
            "check_submitted_files": check_submitted_files,
            "SUBMISSION_BASE": report.folder,
        },
        f"{package}.json_test_runner": {"JSONTestRunner": unittest.TextTestRunner},
    }
    for name, members in contents.items():
        sys.modules[name] = types.ModuleType(name)
        vars(sys.modules[name]).update(members, __path__=[])
        parent, _, last = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], last, sys.modules[name])


def is_case_of(name: str, function: str) -> bool:
    """The packages `parameterized` and `ddt` number the cases that they make of a function."""
    return re.fullmatch(re.escape(function) + r"(_\d+(_.*)?)?", name) is not None


def import_test_file(file: str) -> types.ModuleType:
    folder, name = os.path.split(os.path.abspath(file))
    name = os.path.splitext(name)[0]
    sys.path.append(folder)
    while os.path.isfile(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, folder)
    return importlib.import_module(name)


def run_unittest(report: Report, file: str, names: list[str]) -> None:
    class Result(unittest.TestResult):
        def addSuccess(self, test: Any) -> None:
            report.has_passed = True

        def addFailure(self, test: Any, err: Any) -> None:
            report.fail(err[1], True)

        def addError(self, test: Any, err: Any) -> None:
            report.fail(err[1], False)

        def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
            if err is None:
                passed_cases.append(subtest)
            else:
                case = str(subtest)[len(str(test)) :]
                report.fail(err[1], isinstance(err[1], test.failureException), case)

        def addSkip(self, test: Any, reason: str) -> None:
            report.skip(reason, sys.exc_info()[1])
            # Before Python 3.11 the exception is gone by now, and with it who raised it.
            if hasattr(test, "test_case") and sys.exc_info()[1] is not None:
                skipped_cases.append(test)

        def addExpectedFailure(self, test: Any, err: Any) -> None:
            report.fail_as_expected(err[1])

        def addUnexpectedSuccess(self, test: Any) -> None:
            report.end("failed", "it passes, but is expected to fail")

    passed_cases: list[Any] = []
    skipped_cases: list[Any] = []
    report.start()
    holder: Any = functools.reduce(getattr, names[:-1], import_test_file(file))
    methods = [name for name in dir(holder) if callable(getattr(holder, name, None))]
    cases = [holder(name) for name in methods if is_case_of(name, names[-1])]
    exact = [holder(name) for name in methods if name == names[-1]]
    unittest.TestSuite(exact or cases).run(Result())
    # unittest tells of no success where the teacher skips one of the subtests.
    report.has_passed |= bool(passed_cases and skipped_cases)


def import_pytest() -> Any:
    try:
        return importlib.import_module("pytest")
    except ImportError:
        sys.path.append(DEBIAN_PACKAGES)
        return importlib.import_module("pytest")


def run_pytest(report: Report, file: str, names: list[str]) -> None:
    pytest = import_pytest()

    def cause_of(error: BaseException) -> BaseException:
        """pytest wraps what goes wrong in importing a file."""
        is_wrapper = type(error).__name__ in ("CollectError", "ConftestImportFailure")
        return (error.__cause__ or error) if is_wrapper else error

    def note(outcome: Any, call: Any, case: str) -> None:
        error = cause_of(call.excinfo.value) if call.excinfo else None
        if outcome.failed and error is None:
            report.end("failed", f"{case} {outcome.longreprtext}")
        elif outcome.failed and error is not None:
            report.fail(error, isinstance(error, (AssertionError, pytest.fail.Exception)), case)
        elif outcome.skipped:
            is_own_choice = isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception))
            if error is not None and hasattr(outcome, "wasxfail") and not is_own_choice:
                report.fail_as_expected(error)
            else:
                # pytest puts an exception of its own in the place of unittest's.
                report.skip(str(error), error.__context__ if error else None)
                report.skip(str(error), error)
        elif call.when == "call":
            report.has_passed = True

    class Plugin:
        def pytest_load_initial_conftests(self) -> Any:
            report.start()
            loaded = yield
            if loaded.excinfo:
                report.fail(cause_of(loaded.excinfo[1]), False)

        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            def function_of(item: Any) -> str:
                path = item.nodeid.partition("::")[2].partition("[")[0].split("::")
                return str(path[-1]) if path[:-1] == names[:-1] else ""

            exact = [item for item in items if function_of(item) == names[-1]]
            items[:] = exact or [it for it in items if is_case_of(function_of(it), names[-1])]

        def pytest_make_collect_report(self) -> Any:
            outcome = (yield).get_result()
            if not outcome.passed:
                note(outcome, outcome.call, "")

        def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
            outcome = (yield).get_result()
            note(outcome, call, "".join(item.name.partition("[")[1:]))

        def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
            report.fail(excinfo.value, False)

    for hook in ("load_initial_conftests", "make_collect_report", "runtest_makereport"):
        pytest.hookimpl(hookwrapper=True, tryfirst=True)(getattr(Plugin, f"pytest_{hook}"))
    # For `tmp_path`, pytest makes a link to the newest folder, which the sandbox would report.
    vars(importlib.import_module("_pytest.pathlib"))["_force_symlink"] = lambda *_: None
    settings = "pytest.ini" if os.path.isfile("pytest.ini") else os.devnull
    options = ["-c", settings, "-o", "addopts=", "--rootdir=.", "--confcutdir=.", "--tb=no", "-qq"]
    options += ["-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=sys"]
    options += ["--basetemp=../temporary"]
    status = pytest.main([*options, os.path.join(".", file)], [Plugin()])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        report.end("crashed", f"pytest ended with status {int(status)}")


def check(framework: str, files: list[str]) -> NoReturn:
    try:
        for file in files:
            with open(file, "rb") as source:
                compile(source.read(), file, "exec", dont_inherit=True)
        if framework == "pytest":
            import_pytest()
    except (SyntaxError, ValueError, ImportError) as error:
        sys.exit("".join(traceback.format_exception_only(type(error), error)))
    sys.exit(0)


def main() -> NoReturn:
    if sys.argv[2] == "--check":
        check(sys.argv[1], sys.argv[3:])
    framework, file, name, asked, *own_files = sys.argv[1:]
    os.chdir("work")
    sys.argv = [file]
    report = Report(asked.split(), own_files)
    offer_gradescope_utils(report)
    try:
        (run_pytest if framework == "pytest" else run_unittest)(report, file, name.split("::"))
    except unittest.SkipTest as error:
        report.skip(str(error), error)
    except BaseException as error:  # noqa: BLE001, since an exit is a failure too.
        report.fail(error, isinstance(error, AssertionError))
    report.finish()


if __name__ == "__main__":
    main()
