//! Names that tests take from libraries, and that are therefore not the students' to write.

const PYTHON: &str = "__future__ abc argparse array ast asyncio base64 bisect builtins calendar \
    cmath codecs collections concurrent configparser contextlib copy csv ctypes dataclasses \
    datetime decimal difflib dis doctest enum errno filecmp fnmatch fractions functools gc glob \
    gzip hashlib heapq http importlib inspect io itertools json keyword logging math \
    multiprocessing numbers operator os pathlib pickle platform pprint queue random re resource \
    runpy secrets select shlex shutil signal site socket sqlite3 statistics string struct \
    subprocess sys tempfile textwrap threading time timeit token tokenize traceback tracemalloc \
    types typing unicodedata urllib uuid warnings weakref xml zipfile zlib \
    ddt hypothesis matplotlib mock numpy pandas parameterized scipy timeout_decorator";
/// No student's file may have one of these names, whatever the tests import.
pub const PYTHON_FRAMEWORKS: &str =
    "unittest pytest _pytest pluggy conftest sitecustomize usercustomize gradescope_utils";

/// A class in the tests' own package would take the place of one that they import with `*`.
const JAVA_RESERVED: &str = "Assert Assertions Assume Assumptions Test TestCase Before After \
    BeforeClass AfterClass BeforeEach AfterEach BeforeAll AfterAll ParameterizedTest \
    RepeatedTest Nested MatcherAssert Matchers CoreMatchers AssertionError Math Arrays \
    Objects Collections Object String System Integer Long Double Boolean";
/// Students write some of these as exercises.
const JAVA_USUAL: &str = "List ArrayList LinkedList Map HashMap TreeMap Set HashSet TreeSet Deque \
    ArrayDeque Iterator Iterable Comparable Comparator Optional Random Scanner Stream Collectors \
    StringBuilder File Files Path Paths PrintStream ByteArrayOutputStream ByteArrayInputStream \
    Duration Class Thread Throwable Override SuppressWarnings DisplayName Disabled Ignore \
    Character Rule Timeout Arguments";
const JAVA_PACKAGES: [&str; 7] =
    ["java.", "javax.", "junit.", "org.junit.", "org.hamcrest.", "org.assertj.", "org.mockito."];

fn is_in(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

pub fn is_python_library(name: &str) -> bool {
    is_in(PYTHON, name) || is_in(PYTHON_FRAMEWORKS, name)
}

pub fn is_reserved_class(name: &str) -> bool {
    is_in(JAVA_RESERVED, name)
}

/// Whether it is more likely a library's class, or a constant, than a student's class.
pub fn is_usual_class(name: &str) -> bool {
    is_in(JAVA_USUAL, name) || name.ends_with("Exception") || name.contains('_')
}

pub fn is_java_library(path: &[String]) -> bool {
    let path = path.join(".") + ".";
    JAVA_PACKAGES.iter().any(|start| path.starts_with(start))
}
