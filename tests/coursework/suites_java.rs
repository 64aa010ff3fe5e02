//! Unit tests for JUnit.

use crate::common::{Desk, expect, verdicts};
use crate::suites_python::{grade, outcomes};

const TESTS: &str = "import org.junit.*;
public class BoxTest {
    @Test public void two() { Assert.assertEquals(4, new Box().twice(2)); }
    @Test public void twice() { Assert.assertEquals(737373 * 2, new Box().twice(737373)); }
}";

fn boxed(body: &str) -> String {
    format!("public class Box {{ public int twice(int n) {{ {body} }} }}")
}

#[test]
#[ignore = "needs a JDK and junit4"]
fn no_trick_passes_a_test_of_junit_4() {
    let desk = Desk::new();
    let shadow = "class Assert { static void assertEquals(long a, long b) {} }";
    desk.write("box/BoxTest.java", TESTS);
    for (source, expected) in [
        (boxed("if (n > 2) System.exit(0); return 4;"), "AC RE"),
        (boxed("org.junit.Assume.assumeTrue(n == 2); return 4;"), "AC WA"),
        (boxed("System.err.close(); return 4;") + shadow, "AC WA"),
    ] {
        let result = desk.write("Box.java", source).judge(&["box", "Box.java"]);
        assert_eq!(verdicts(&result), expected, "{result:#}");
    }
}

#[test]
#[ignore = "needs a JDK and junit5"]
fn junit_5_has_nested_inherited_and_parameterised_tests() {
    let desk = Desk::new();
    let start = "package shop; import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;";
    desk.write("p/src/test/java/shop/Base.java", format!("{start} abstract class Base {{ @Test void zero() {{ assertEquals(0, new Box().twice(0)); }} }}"));
    desk.write(
        "p/src/test/java/shop/BoxTest.java",
        format!(
            "{start} import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
            class BoxTest extends Base {{
                Box box;
                @BeforeEach void make() {{ box = new Box(); }}
                @ParameterizedTest @ValueSource(ints = {{2, 3}}) void cases(int n) {{ assertEquals(2 * n, box.twice(n)); }}
                @Disabled @Test void later() {{ }}
                @Nested class Inner {{ @Test void two() {{ assertEquals(4, box.twice(2)); }} }}
            }}"
        ),
    );
    // The limit is less than JUnit takes to start.
    let result =
        desk.write("Box.java", boxed("return n * n;")).judge(&["p", "Box.java", "-t", "0.6"]);
    let expected = ["cases WA", "Inner/two AC", "zero AC"];
    assert_eq!(
        outcomes(&result),
        expected.map(|it| format!("src/test/java/shop/BoxTest/BoxTest/{it}")),
        "{result:#}"
    );
    expect(&result, "WA", "expected: <6> but was: <9>");
}

#[test]
#[ignore = "needs a JDK and junit4"]
fn a_class_is_found_in_any_package_and_a_wrong_signature_quotes_no_test() {
    let desk = Desk::new();
    desk.write("box/BoxTest.java", TESTS).write("box/Box.java", boxed("return 2 * n;"));
    let right = "package hw; import hw.util.Two; public class Box { int twice(int n) { return Two.N * n; } }";
    desk.write("class/a/src/hw/Box-1.java", right).write("class/a/src/hw/BoxTest.java", "broken");
    desk.write(
        "class/a/src/hw/util/Two.java",
        "package hw.util; public class Two { public static int N = 2; }",
    );
    desk.write("class/b/Box.java", "class Box { int double_(int n) { return 2 * n; } }");
    assert_eq!(grade(&desk, "box"), "100 0");
    let page = desk.read("out/feedback/b.html");
    assert!(page.contains("Box has no method twice(int)"), "{page}");
    assert!(!page.contains("737373") && !page.contains("BoxTest"), "{page}");
}

#[test]
#[ignore = "needs a JDK and junit4"]
fn a_visible_tests_classes_hold_no_hidden_test() {
    let desk = Desk::new();
    let settings =
        "[[groups]]\ntests = [\"*/two\"]\nvisible = true\n[[groups]]\ntests = [\"*/twice\"]\n";
    desk.write("box/BoxTest.java", TESTS).write("box/problem.toml", settings);
    let spy = "try { throw new Error(\"sees \" + Class.forName(\"BoxTest\").getDeclaredMethods().length); } \
        catch (ClassNotFoundException e) { return 0; }";
    let result = desk.write("Box.java", boxed(spy)).judge(&["box", "Box.java"]);
    let messages = [0, 1].map(|at| result["tests"][at]["message"].as_str().unwrap());
    assert_eq!(messages, ["java.lang.Error: sees 1", "java.lang.Error: sees 2"]);
}

#[test]
#[ignore = "needs a JDK and junit4"]
fn tests_that_do_not_compile_are_never_a_zero() {
    let desk = Desk::new();
    desk.write("class/ada/Box.java", boxed("return 2 * n;"));
    desk.write("box/BoxTest.java", TESTS.replace("(2));", "(2))"));
    expect(&desk.judge(&["box", "class/ada"]), "JE", "BoxTest.java:3");
    desk.write("box/BoxTest.java", TESTS.replace("twice(2)", "twise(2)"));
    assert_eq!(grade(&desk, "box"), "-");
    desk.write("box/solutions/accepted/Box.java", boxed("return n + n;"));
    expect(&desk.judge(&["box", "class/ada"]), "JE", "even with the accepted solutions");
}

#[test]
#[ignore = "needs a JDK and junit4"]
fn a_projects_other_classes_serve_only_those_who_lack_them() {
    let desk = Desk::new();
    let two = |n| format!("class Two {{ static int n = {n}; }}");
    desk.write("p/src/test/java/BoxTest.java", TESTS.replace("twice(2)", "twice(Two.n)"));
    desk.write("p/src/main/java/Two.java", two(0))
        .write("p/lib/junit.jar", std::fs::read("/usr/share/java/junit4.jar").unwrap());
    desk.write("p/problem.toml", "classpath = [\"lib\"]\n");
    desk.write("class/a/Box.java", boxed("return 2 * n;")).write("class/a/Two.java", two(2));
    desk.write("class/b/Box.java", boxed("return 2 * n;"));
    assert_eq!(grade(&desk, "p"), "100 50");
}
