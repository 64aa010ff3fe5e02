"""Stops a starting Python just before its script, and lets a copy of it go on for each run.

Python imports this file by its name. Each copy returns from that import, so the interpreter itself
runs the script and reports on it, as ever. `sandbox/runner/warm.rs` is the other side. Whatever a
copy could not do as a plain start does ends the process here, and the program starts plainly.
"""

import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any

# Loading these early shows nowhere: they note no time or argument. See `renew_libraries`.
LIBRARIES = """__future__ abc argparse array bisect calendar cmath collections collections.abc
    contextlib copy csv dataclasses datetime decimal enum fractions functools heapq io itertools
    json math numbers numpy numpy.linalg numpy.random operator os os.path pathlib pprint queue
    random re runpy statistics string struct sys textwrap threading time types typing unicodedata"""
ARGUMENTS_DESCRIPTOR = 63
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_GET_TID_ADDRESS, SIGKILL = 1, 4, 40, 9
CLONE_CALLS = {"x86_64": 56, "aarch64": 220}
# What the C library's `fork` passes, and CLONE_PARENT, which makes the copy the runner's child.
CLONE_FLAGS = 0x01200011 | 0x8000
# Listing more objects than this at the end would show in the memory figure.
MOST_BLOCKS_LISTED = 20_000


def require(condition: object) -> None:
    if not condition:
        os._exit(1)


def borrow(name: str) -> "Any":
    """Imports a module without leaving it in `sys.modules`."""
    was_loaded = name in sys.modules
    module = __import__(name)
    # Before Python 3.10, a second `atexit` would take the place of the first.
    if not was_loaded and (name != "atexit" or sys.version_info >= (3, 10)):
        del sys.modules[name]
    return module


class CLibrary:
    """The little of `ctypes` that is needed. The package would take too long to import."""

    def __init__(self) -> None:
        core = borrow("_ctypes")
        self.int: Any = type("Int", (core._SimpleCData,), {"_type_": "i"})
        self.long: Any = type("Long", (core._SimpleCData,), {"_type_": "l"})
        flags = core.FUNCFLAG_CDECL | core.FUNCFLAG_PYTHONAPI
        function = type("Function", (core.CFuncPtr,), {"_flags_": flags, "_restype_": self.int})
        names = "prctl syscall exit PyOS_BeforeFork PyOS_AfterFork_Child"
        process = core.dlopen(None)
        self.functions = {name: function(core.dlsym(process, name)) for name in names.split()}
        self.address_of = core.addressof

    def call(self, name: str, *numbers: int) -> "Any":
        return self.functions[name](*map(self.long, numbers))

    def prctl(self, option: int, value: int) -> None:
        require(self.call("prctl", option, value) == 0)


def finish_site() -> None:
    """Takes this file out of sight, and does now what `site` would do without it."""
    folder = os.path.dirname(__file__)
    sys.path.remove(folder)
    del sys.path_importer_cache[folder], sys.modules[__name__], os.environ["PYTHONPATH"]
    site.execsitecustomize()
    if site.ENABLE_USER_SITE:
        last_step = site.execusercustomize
        last_step()
        vars(site)["execusercustomize"] = lambda: vars(site).update(execusercustomize=last_step)


def read(path: str) -> bytes:
    """The runner does not watch an open with this flag. It ends a Python that opens the script."""
    with open(os.open(path, os.O_RDONLY | os.O_NOCTTY), "rb") as file:
        return file.read()


def leading_imports(source: bytes) -> "Iterator[str]":
    """The modules that are imported before any other code runs."""
    closing = ""
    for line in map(bytes.strip, source.splitlines()):
        text = line.decode("utf-8", "replace").lstrip("\ufeff")
        if not closing and text.startswith(('"""', "'''")):
            closing, text = text[:3], text[3:]
        if closing:
            _, found, text = text.partition(closing)
            closing = "" if found else closing
        code = text.partition("#")[0]
        words = code.split()
        if ";" in code or words[:1] not in ([], ["import"], ["from"]):
            return
        if words[:1] == ["from"]:
            yield from words[1:2]
            closing = ")" if "(" in code and ")" not in code else ""
        elif words:
            yield from (name for it in " ".join(words[1:]).split(",") for name in it.split()[:1])


def load_libraries(script: str) -> None:
    folder = os.path.dirname(script)
    parts = (name.partition(".") for name in os.listdir(folder))
    own = {stem for stem, _, ending in parts if not ending or ending.endswith(("py", "pyc", "so"))}

    class Shadows:
        """A plain start would give a library the program's own file of this name."""

        def find_spec(self, name: str, *_: object, **__: object) -> None:
            require(name not in own)

    finder = Shadows()
    sys.meta_path.insert(0, finder)
    source = read(script)
    # Python looks whether the script is an archive, and notes the answer here.
    require(b"PK\5\6" not in source)
    vars(sys)["path_importer_cache"][script] = None
    for name in leading_imports(source):
        if name not in LIBRARIES.split() or name.partition(".")[0] in own:
            break
        __import__(name)
    sys.meta_path.remove(finder)


def load_own_script(script: str) -> None:
    """juror's own script is imported whole, which runs all of it but its main part."""
    folder, name = os.path.split(script)
    sys.path.insert(0, folder)
    __import__(os.path.splitext(name)[0])
    sys.path.remove(folder)


def wait_for_run(c: CLibrary) -> None:
    """Returns only in a copy. The runner holds each `clone` back until there is a run for it."""
    place = c.long()
    c.prctl(PR_GET_TID_ADDRESS, c.address_of(place))
    # The C library keeps the thread's id there, and the kernel is to put the copy's in its place.
    require(c.int.from_address(place.value).value == os.getpid())
    clone = (CLONE_CALLS[os.uname().machine], CLONE_FLAGS, 0, 0, place.value, place.value)
    c.call("PyOS_BeforeFork")
    c.prctl(PR_SET_DUMPABLE, 0)
    while c.call("syscall", *clone) != 0:
        pass
    c.call("PyOS_AfterFork_Child")


def take_run(c: CLibrary) -> None:
    """The runner answers the first call by handing over the streams and the arguments."""
    c.prctl(PR_SET_DUMPABLE, 1)
    c.prctl(PR_SET_PDEATHSIG, SIGKILL)
    words = os.read(ARGUMENTS_DESCRIPTOR, 4096).split(b"\0")[:-1]
    os.close(ARGUMENTS_DESCRIPTOR)
    for known in (sys.argv, getattr(sys, "orig_argv", [])):
        known.extend(map(os.fsdecode, words))
    streams: Any = [(sys.stdin, "rb"), (sys.stdout, "wb")]
    for stream, mode in streams:
        is_raw = stream.write_through and mode == "wb"
        file: Any = open(stream.fileno(), mode, 0 if is_raw else -1, closefd=False)  # noqa: SIM115
        getattr(file, "raw", file).name = stream.name
        by_lines, text_mode = file.isatty() and not stream.write_through, stream.mode
        stream.__init__(file, stream.encoding, stream.errors, "\n", by_lines, stream.write_through)
        stream.mode = text_mode


def renew_libraries() -> None:
    """Does what they leave undone after a fork. `random` seeds itself."""
    if "threading" in sys.modules:
        sys.modules["threading"].main_thread()._native_id = os.getpid()
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def has_no_user_packages() -> bool:
    """They would lie in the working folder, which differs from run to run."""
    return not (site.ENABLE_USER_SITE and os.access(site.getusersitepackages(), os.F_OK))


class QuickExit:
    """Skips taking the interpreter apart, which costs more than a small test, if nothing would show.

    `atexit` holds the only reference, and drops it once it has called all its functions.
    """

    def __init__(self, c: CLibrary) -> None:
        self.c, self.gc, self.weakref = c, borrow("gc"), borrow("_weakref")
        self.count_threads = borrow("_thread")._count
        self.streams = (sys.stdout, sys.stderr)
        self.blocks = sys.getallocatedblocks()
        self.first_object: list[None] | None = None
        self.script: FrameType | None = None

    def start(self) -> None:
        """Makes `gc` list only what the program makes, and waits for the script's frame."""
        self.gc.freeze()
        self.first_object = []
        sys.settrace(self.catch_script)

    def catch_script(self, frame: "FrameType", *_: object) -> None:
        if frame.f_globals is vars(sys.modules["__main__"]):
            sys.settrace(None)
            self.script = frame

    def has_ended_well(self) -> bool:
        """Whether the script has returned and nothing runs any more, so that the status is 0."""
        if self.script is None or sys._getframe(1).f_back:
            return False
        returning = (lambda: None).__code__.co_code[-2]
        return self.script.f_code.co_code[self.script.f_lasti] == returning

    def acts_when_freed(self, it: "Any") -> bool:
        kind = type(it)
        if issubclass(kind, self.weakref.ref):
            # `abc` clears its caches with this one.
            return it.__callback__ is not None and it.__callback__.__name__ != "_destroy"
        is_proxy = kind in (self.weakref.ProxyType, self.weakref.CallableProxyType)
        # A class stands for its instances, which `gc` need not list.
        classes = kind.__mro__ + (it.__mro__ if issubclass(kind, type) else ())
        return is_proxy or any("__del__" in vars(base) for base in classes)

    def is_all_done(self) -> bool:
        if self.count_threads() or sys.getallocatedblocks() > self.blocks + MOST_BLOCKS_LISTED:
            return False
        # An extension's open database need not be among the objects.
        if os.access("/proc/self/fd/3", os.F_OK):
            return False
        objects = self.gc.get_objects()
        # A program that has frozen its own objects has hidden the first one too.
        is_whole = id(self.first_object) in map(id, objects)
        kinds = set(map(type, objects)) - {dict, list, tuple, set, type(require), QuickExit}
        return is_whole and not any(self.acts_when_freed(it) for it in objects if type(it) in kinds)

    def __del__(self) -> None:
        try:
            has_same_streams = (sys.stdout, sys.stderr) == self.streams
            if has_same_streams and self.has_ended_well() and self.is_all_done():
                for stream in self.streams:
                    stream.flush()
                self.c.call("exit", 0)
        except BaseException:  # noqa: BLE001, S110, since the usual exit then deals with it.
            pass
        self.gc.unfreeze()


def main() -> None:
    require(sys.implementation.name == "cpython" and sys.version_info >= (3, 8))
    require(sys.gettrace() is None)
    # Copies share their hash seed.
    require(os.environ.get("PYTHONHASHSEED", "").isdigit() and has_no_user_packages())
    finish_site()
    is_own = os.environ.pop("JUROR_OWN_SCRIPT", None)
    (load_own_script if is_own else load_libraries)(sys.argv[0])
    c = CLibrary()
    quick_exit = QuickExit(c)
    borrow("atexit").register(id, quick_exit)
    # The runner gives up on a start that has printed anything.
    sys.stdout.flush()
    sys.stderr.flush()
    quick_exit.gc.freeze()
    wait_for_run(c)
    take_run(c)
    renew_libraries()
    require(has_no_user_packages())
    quick_exit.start()
    # With this, the run has begun.
    c.prctl(PR_SET_DUMPABLE, 1)


try:
    main()
except BaseException:  # noqa: BLE001, since Python would go on to the script.
    os._exit(1)
if __name__ not in sys.modules:
    # This is how `site` learns that the installation has no such file of its own.
    raise ModuleNotFoundError(name=__name__)
