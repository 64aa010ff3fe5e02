//! Just enough of Java's syntax to name a file after its public class, and to find `main`.

/// What one source file declares.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub public_class: Option<String>,
    /// The names, as `java` takes them, of the classes with a `main` method.
    pub main_classes: Vec<String>,
}

pub fn outline(source: &[u8]) -> Outline {
    let source = String::from_utf8_lossy(source);
    let tokens = tokens(&source);
    let mut outline = Outline::default();
    let mut package = String::new();
    // For each open brace, the class that it belongs to, if it opens one.
    let mut open: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for (at, &token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| tokens[at]);
        match (token, &tokens[at + 1..]) {
            ("package", rest) if open.is_empty() => {
                package =
                    rest.iter().take_while(|&&part| part != ";").copied().chain(["."]).collect();
            }
            ("public", _) => is_public = true,
            ("class" | "interface" | "enum", [name, ..]) | ("record", [name, "(" | "<", ..])
                if before != Some(".") =>
            {
                declared = Some(*name);
                if is_public && open.is_empty() {
                    outline.public_class.get_or_insert_with(|| (*name).into());
                }
            }
            ("{", _) => open.push(declared.take()),
            ("}", _) => {
                open.pop();
                is_public &= open.is_empty() && declared.is_some();
            }
            ("void", ["main", "(", parameters @ ..]) => {
                let mut parameters = parameters.iter().take_while(|&&part| part != ")").peekable();
                let takes_arguments =
                    parameters.peek().is_none() || parameters.any(|&part| part == "String");
                if takes_arguments
                    && let Some(classes) = open.iter().copied().collect::<Option<Vec<_>>>()
                {
                    outline.main_classes.push(format!("{package}{}", classes.join("$")));
                }
            }
            _ => {}
        }
    }
    outline
}

/// Words and single marks, without comments, strings and characters.
fn tokens(mut rest: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some((start, end)) = skipped.iter().find(|(start, _)| rest.starts_with(start)) {
            let mut inside = rest[start.len()..].chars();
            while !inside.as_str().starts_with(end) {
                match inside.next() {
                    Some('\\') if first != '/' => drop(inside.next()),
                    Some(_) => {}
                    None => break,
                }
            }
            rest = inside.as_str().strip_prefix(end).unwrap_or("");
            continue;
        }
        let word = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(first.len_utf8()));
        tokens.extend((!first.is_whitespace()).then_some(token));
        rest = after;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_strings_and_inner_classes_do_not_mislead() {
        let source = r#"
            package week.one; // public class Old {
            class Reader { public static class Line { char c = '}'; } public int main(int x) {} }
            /* public class Older */
            @SuppressWarnings({"a \" {"}) public final class Sum {
                Object type = Sum.class;
                static class Start { public static void main(final String... words) {} }
            }"#;
        let expected = Outline {
            public_class: Some("Sum".into()),
            main_classes: vec!["week.one.Sum$Start".into()],
        };
        assert_eq!(outline(source.as_bytes()), expected);
    }

    #[test]
    fn a_file_needs_no_public_class() {
        let found = outline(
            b"class A { public int x; } class B { public static void main(String[] a) {} }",
        );
        assert_eq!(found, Outline { public_class: None, main_classes: vec!["B".into()] });
    }
}
