//! Rewrites statements into one plain form, so that the usual disguises make no difference.

use crate::syntax::{Statement, Term, TermKind};

/// `parent` still counts in the returned list, which is in no order.
pub fn rewritten(mut all: Vec<Statement>) -> Vec<Statement> {
    for at in 0..all.len() {
        let head = &mut all[at];
        if let Some([first, condition, step]) = counted_loop(&head.terms) {
            head.terms = condition;
            let Statement { parent, function, ref span, .. } = *head;
            let (start, end) = (span.start..span.start, span.end..span.end);
            all.push(Statement { terms: first, parent, function, span: start });
            all.push(Statement { terms: step, parent: Some(at), function, span: end });
        }
    }
    for statement in &mut all {
        statement.terms.retain(|term| term.kind != TermKind::Sign || !is_filler(term.text));
        for term in statement.terms.iter_mut().filter(|term| term.kind == TermKind::Sign) {
            term.text = match term.text {
                "for" => "while",
                "elif" => "if",
                ":=" => "=",
                other => other,
            };
        }
        shorten_update(&mut statement.terms);
    }
    all
}

/// What comes and goes when code is laid out anew or moved to another file.
fn is_filler(sign: &str) -> bool {
    matches!(
        sign,
        "{" | "}" | "(" | ")" | ";" | "," | ":" | "else" | "do" | "then" | "begin" | "end"
    ) || matches!(sign, "let" | "var" | "mut" | "const" | "final" | "static" | "extern")
        || matches!(sign, "public" | "private" | "protected" | "pub" | "export")
}

/// The three parts of Python's `for i in range(a, b)`, Rust's `a..b` or Pascal's `i := a to b`.
fn counted_loop<'a>(terms: &[Term<'a>]) -> Option<[Vec<Term<'a>>; 3]> {
    let [keyword, counter, _, rest @ ..] = terms else { return None };
    if keyword.text != "for" || counter.kind != TermKind::Name {
        return None;
    }
    let sign = |text| Term { text, kind: TermKind::Sign, ..*keyword };
    let [zero, one] = ["0", "1"].map(|text| [Term { text, kind: TermKind::Number, ..*keyword }]);
    let (from, test, to, change, step) = match rest {
        [range, _, arguments @ .., _, _] if range.text == "range" => match split(arguments)[..] {
            [to] => (&zero[..], "<", to, "+=", &one[..]),
            [from, to] => (from, "<", to, "+=", &one[..]),
            [from, to, [minus, step @ ..]] if minus.text == "-" => (from, ">", to, "-=", step),
            [from, to, step] => (from, "<", to, "+=", step),
            _ => return None,
        },
        _ => rest.iter().enumerate().find_map(|(at, term)| {
            let (test, change) = match (term.kind, term.text) {
                (TermKind::Sign, "..") => ("<", "+="),
                (TermKind::Sign, "..=" | "to") => ("<=", "+="),
                (TermKind::Sign, "downto") => (">=", "-="),
                _ => return None,
            };
            Some((&rest[..at], test, &rest[at + 1..], change, &one[..]))
        })?,
    };
    Some([
        [&[*counter, sign("=")], from].concat(),
        [&[*keyword, *counter, sign(test)], to].concat(),
        [&[*counter, sign(change)], step].concat(),
    ])
}

/// Splits at the commas that lie in no brackets.
fn split<'t, 'a>(arguments: &'t [Term<'a>]) -> Vec<&'t [Term<'a>]> {
    let mut depth = 0;
    let parts = arguments.split(|term| {
        let sign = if term.kind == TermKind::Sign { term.text } else { "" };
        depth += i32::from(matches!(sign, "(" | "[")) - i32::from(matches!(sign, ")" | "]"));
        sign == "," && depth == 0
    });
    parts.collect()
}

/// `i++`, `++i`, `inc(i)` and `i = i + 1` all become `i += 1`.
fn shorten_update(terms: &mut Vec<Term>) {
    let text = |at: usize| terms.get(at).map_or("", |term| term.text);
    let step = |text| match text {
        "++" | "inc" => Some("+="),
        "--" | "dec" => Some("-="),
        _ => None,
    };
    if terms.len() == 2
        && let Some((at, text)) = (0..2).find_map(|at| Some((at, step(text(at))?)))
    {
        let one = Term { text: "1", kind: TermKind::Number, ..terms[at] };
        *terms = vec![terms[1 - at], Term { text, kind: TermKind::Sign, ..one }, one];
    } else if terms.len() > 4
        && (text(1), text(2)) == ("=", text(0))
        && let Some(short) = ["+=", "-=", "*=", "/=", "%="].iter().find(|it| it[..1] == *text(3))
    {
        terms[3].text = short;
        terms.drain(1..3);
    }
}
