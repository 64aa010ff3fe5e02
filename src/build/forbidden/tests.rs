use std::path::Path;

use super::check::uses_in;
use crate::language::Languages;

/// The places of the uses, or `?` where they cannot be told.
fn places(files: &[(&str, &str)], name: &str) -> String {
    let language = Languages::built_in().by_extension(files[0].0.as_ref()).unwrap();
    let code: Vec<_> =
        files.iter().map(|(path, text)| (Path::new(path), text.as_bytes())).collect();
    let Ok(said) = uses_in(&code, language, &[name.into()]) else { return "?".into() };
    let places = said.iter().flat_map(|it| it.lines()).map(|it| it.split_once(": ").unwrap().0);
    places.collect::<Vec<_>>().join(" ")
}

/// Each case is a name, some code, and the lines on which it is used.
#[track_caller]
fn check(file: &str, cases: &[(&str, &str, &str)]) {
    let found = cases.iter().map(|&(name, code, wanted)| {
        (name, code, wanted, places(&[(file, code)], name).replace(&format!("{file}:"), ""))
    });
    let wrong: Vec<_> = found.filter(|it| it.2 != it.3).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn python() {
    check(
        "a.py",
        &[
            ("sorted", "# sorted\nx = 'sorted'\nis_sorted = 1\n'''\nsorted(x)\\n'''", ""),
            ("sorted", "x = 1\nprint(f'{sorted(x)} sorted')", "2"),
            ("sorted", "f = sorted\nmap(sorted, x)", "1 2"),
            ("sorted", "sorted = False\nwhile not sorted: f(sorted=1)", ""),
            ("sum", "def f(a, sum=0):\n  for i, sum in a: print(sum)\nsum([1])", "3"),
            ("sorted", "def sorted(a): return a\nsorted([1])", ""),
            ("sorted", "import builtins\ndef sorted(a): return builtins.sorted(a)", "2"),
            (
                "sorted",
                "class A:\n  def sorted(self): return sorted(self.a)\n  def f(self): self.sorted()",
                "2",
            ),
            ("sort", "def sort(a):\n  a.sort()\nsort([])", "2"),
            ("sort", "class A:\n  def sort(self): pass\nx.sort()", "?"),
            ("list.sort", "def sort(a): pass\nsort(x)\nf(x).sort()", "3"),
            ("numpy", "from numpy.linalg import det\nimport os, numpy as np", "1 2"),
            (
                "numpy",
                "x = __import__('numpy')\nimportlib.import_module('numpy.fft')\nprint('numpy')",
                "1 2",
            ),
            ("numpy.linalg", "import numpy as np\nnp.linalg.det(np.eye(2))", "2"),
            ("os.system", "from os import (path,\n  system as run)", "2"),
            ("os.system", "from os import *\nsystem('ls')\nplatform.system()", "2"),
            ("os.system", "import os\nfrom platform import system\nsystem()", ""),
            ("while", "x = 2 ** 3\nwhile x: pass", "2"),
            ("**", "x = 2 ** 3\ny = 2 * 3, '**'", "1"),
        ],
    );
}

#[test]
fn c_and_cpp() {
    check(
        "a.c",
        &[
            (
                "qsort",
                "/* qsort */ char *s = \"qsort\";\n#define S(a) qsort(a, 1, 1, 0) // x\nint my_qsort;",
                "2",
            ),
            (
                "qsort",
                "#define S 1 // qsort\n#if 0\nint x = qsort();\n#else\nint y = qsort();\n#endif",
                "5",
            ),
            ("strlen", "int strlen(char *);\nint f(void) { return strlen(\"\"); }", "2"),
            (
                "strlen",
                "int strlen(char *s) { return 0; }\nint f(void) { return strlen(\"\"); }",
                "",
            ),
            ("string.h", "#include <stdio.h>\n# include <string.h>\n#include \"string.h\"", "2 3"),
            ("goto", "void f(void) {\n  a: goto a;\n}", "2"),
        ],
    );
    check(
        "a.cpp",
        &[
            ("algorithm", "#include <vector>\n#include <algorithm>", "2"),
            ("<string>", "#include <string>\n#include <string.h>\nstd::string s;", "1"),
            ("string", "#include <string.h>\nstd::string s;", "2"),
            (
                "std::sort",
                "void f() {\n std::sort(a, b);\n sort(a, b);\n l.sort();\n std::ranges::sort(v); }",
                "2 3 5",
            ),
            (
                "std::sort",
                "using namespace std;\nvoid sort(V &v) {\n sort(v.begin(), v.end()); }\nvoid f() { sort(v); }",
                "3",
            ),
            (
                "std::max",
                "int f() { int max = 0;\n return max + std::max(1, 2); }\nint g(int max) { return max; }",
                "2",
            ),
            ("vector", "using namespace std;\nvector<int> vector;", "2"),
            ("stack", "struct stack { int top; };\nstack s;\nstd::stack<int> t;", "3"),
            ("sort", "struct L { void sort(); };\nvoid L::sort() { this->sort(); }", ""),
        ],
    );
}

#[test]
fn java() {
    let class =
        |imports: &str, body: &str| format!("{imports}\nclass A {{ void f() {{\n{body} }} }}");
    check(
        "A.java",
        &[
            ("java.util.Arrays", &class("import java.util.Arrays;", ""), "1"),
            ("java.util.Arrays", &class("import java.util.*;", "Arrays.sort(a);"), "3"),
            ("java.util.Arrays", &class("import java.util.*;", "java.util.Arrays.sort(a);"), "3"),
            ("java.util.Arrays", &class("import java.util.*;", "s = \"Arrays\"; // Arrays"), ""),
            ("java.util.Stack", "import java.util.*;\nclass Stack { Stack next; }", ""),
            (
                "Arrays.sort",
                &class("import static java.util.Arrays.*;", "sort(a);\nlist.sort(null);"),
                "3",
            ),
            ("java.lang.Math.pow", &class("", "Math.pow(1, 2);"), "3"),
            (
                "sort",
                "class A { static void sort(int[] a) {\n sort(a); A.sort(a);\n Arrays.sort(a); } }",
                "3",
            ),
        ],
    );
}

#[test]
fn other_languages() {
    check(
        "a.js",
        &[
            ("fs", "const a = require('node:fs');\nimport b from 'fs';\nf('fs');", "1 2"),
            ("sort", "const s = `sort ${a.sort()}`;\nconst t = { sort: /sort/ };", "1"),
            ("fs.readFileSync", "const f = require('fs');\nf.readFileSync(0);", "2"),
        ],
    );
    check(
        "a.go",
        &[
            ("sort", "package main\nimport (\n\"fmt\"\ns \"sort\"\n)\nvar x = \"sort\"", "4"),
            ("sort.Ints", "package main\nimport s \"sort\"\nfunc f() { s.Ints(a) }", "3"),
        ],
    );
    check(
        "a.rs",
        &[
            ("std::collections::HashMap", "use std::collections::{BTreeMap, HashMap};", "1"),
            ("sort", "fn f() { println!(\"sort\");\n println!(\"{:?}\", a.sort()); } // sort", "2"),
        ],
    );
    check(
        "a.pas",
        &[("SysUtils", "program a;\nuses sysutils;\nbegin writeln('sysutils') end.", "2")],
    );
    check("a.sh", &[("sort", "sort a", "?"), ("sort", "cat a", "")]);
}

#[test]
fn a_programs_own_modules_are_not_the_library() {
    let own = ("heapq.py", "def sort(a): return a");
    let main = ("main.py", "import heapq\nfrom heapq import sort\nheapq.sort(sort([]))");
    assert_eq!(places(&[main, own], "sort"), "");
    assert_eq!(places(&[("heapq.py", "import heapq")], "heapq"), "heapq.py:1");
    let java = ("main/java/A.java", "import java.util.Arrays;");
    assert_eq!(places(&[java], "java.util.Arrays"), "main/java/A.java:1");
}
