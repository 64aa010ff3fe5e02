use super::grammar::GRAMMARS;
use super::*;

fn outline(extension: &str, text: &str) -> Outline {
    Grammar::for_extension(extension).unwrap().outline(text.as_bytes()).unwrap()
}

fn joined<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    words.into_iter().map(String::as_str).collect::<Vec<_>>().join(" ")
}

#[test]
fn main_is_found_however_it_is_written() {
    for (extension, text) in [
        ("c", "main() { }"),
        ("c", "main(argc, argv) char **argv; { }"),
        ("c", "void f() { if (1) { \n int main(void) { return 0 }"),
        ("cpp", "#define int long long\nsigned main() {}"),
        ("cpp", "auto main() -> int {}"),
        ("go", "package main\nfunc main() {}"),
        ("java", "void main() { IO.println(1); }"),
        ("pas", "program sum; begin end."),
        ("pas", "var a: integer; begin readln(a) end."),
        ("py", "if '__main__' == __name__: pass"),
        ("rs", "fn f<'a>() {} pub fn main() {}"),
    ] {
        assert_eq!(outline(extension, text).mains.len(), 1, "{text}");
    }
}

#[test]
fn comments_and_strings_hold_no_main() {
    for (extension, text) in [
        ("c", "// int main() {}\nchar *s = \"main(\";"),
        ("cpp", "auto s = R\"(\" main() )\"; void f() { a.main(); }"),
        ("java", "class A { int main(int x) {} /* void main() {} */ }"),
        ("pas", "unit lists; interface implementation begin end."),
        ("py", "'''\nif __name__ == '__main__':\n'''"),
    ] {
        assert!(outline(extension, text).mains.is_empty(), "{text}");
    }
}

#[test]
fn a_main_under_a_condition_leaves_its_file_usable() {
    assert!(outline("c", "#ifdef TEST\nint main(void) {}\n#endif\n").mains[0].is_optional);
    assert!(!outline("c", "int main(void) {}").mains[0].is_optional);
}

#[test]
fn java_names_its_package_and_classes() {
    let found = outline(
        "java",
        r#"package week.one; // public class Old {
        class Reader { public static class Line { char c = '}'; } }
        @SuppressWarnings({"a \" {"}) public final class Sum {
            static class Start { public static void main(final String... words) {} }
        }"#,
    );
    assert_eq!(joined(&found.package.unwrap().path), "week one");
    assert_eq!(found.public_class.unwrap(), "Sum");
    assert_eq!(joined(&found.definitions), "Reader Sum");
    assert_eq!(joined(&found.mains[0].classes), "Sum Start");
}

#[test]
fn what_a_file_asks_for_is_found() {
    for (extension, text, expected) in [
        ("c", "#include \"..\\a.h\"\n# include <b.h>\n// #include \"c.h\"", "..\\a.h b.h"),
        ("py", "x = 1; import a.b as c\ntry: from ..d import e\nexcept: pass", "a b d"),
        ("js", "require('fs'); require('./a.js'); import b from '../lib/b'", "a lib b"),
        ("rs", "mod a; mod b {} #[path = \"c.rs\"] mod d;", "c.rs a d"),
        ("pas", "program p; {$I a.inc} {$I-} uses Math, Lists; begin end.", "a.inc Math Lists"),
    ] {
        let Outline { includes, imports, .. } = outline(extension, text);
        let names =
            includes.iter().map(|it| &it.path).chain(imports.iter().flat_map(|it| &it.path));
        assert_eq!(joined(names), expected);
    }
}

#[test]
fn tokens_tell_code_from_the_rest_even_in_a_macro() {
    let text = "#define M a<b\nset<int> s = \"x < y\"; // z";
    let tokens = Grammar::for_extension("cpp").unwrap().tokens(text.as_bytes());
    let code = tokens.iter().filter(|token| token.kind == TokenKind::Code);
    let words: Vec<_> = code.map(|token| &text[token.span.clone()]).collect();
    assert_eq!(words.join(" "), "#define M a < b set int s = ;");
}

#[test]
fn very_deep_code_is_read_and_endless_code_is_given_up() {
    let deep = format!("int main() {{ return {}0{}; }}", "(".repeat(20_000), ")".repeat(20_000));
    assert_eq!(outline("c", &deep).mains.len(), 1);
    assert!(GRAMMARS[0].outline(&b"a;".repeat(1 << 20)).is_none());
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_is_read_without_a_panic(
        text in r#"([-_ ().0-9/*"'{};#\\\n]|include|import|main|\PC){0,50}"#,
        grammar in 0..GRAMMARS.len(),
    ) {
        let (grammar, text) = (&GRAMMARS[grammar], text.as_bytes());
        assert!(grammar.outline(text).is_some());
        assert!(grammar.tokens(text).is_sorted_by(|a, b| a.span.end <= b.span.start));
    }
}
