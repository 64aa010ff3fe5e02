//! A statement in Markdown as TeX, which is all that the tools of ICPC typeset.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// A heading of the first level at its start is the title, which is left out.
pub fn to_tex(markdown: &str) -> String {
    let mut events =
        Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES).peekable();
    let is_title =
        |it: &Event| matches!(it, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }));
    if events.next_if(is_title).is_some() {
        events.find(|it| matches!(it, Event::End(TagEnd::Heading(_))));
    }
    let (mut tex, mut is_code) = (String::new(), false);
    while let Some(event) = events.next() {
        let part: String = match event {
            Event::Text(text) if is_code => verbatim(&text),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", escaped(&text)),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            Event::Start(Tag::Image { dest_url, .. }) => {
                events.find(|it| *it == Event::End(TagEnd::Image));
                format!(
                    "\\includegraphics[width=0.5\\textwidth]{{{}}}",
                    dest_url.replace(['\\', '{', '}'], "")
                )
            }
            Event::Start(Tag::Table(columns)) => {
                format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()))
            }
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_code = !is_code;
                if is_code { "\\begin{verbatim}\n" } else { "\\end{verbatim}\n\n" }.into()
            }
            Event::End(TagEnd::TableCell) => {
                let has_next = events.peek() == Some(&Event::Start(Tag::TableCell));
                if has_next { " & " } else { " \\\\\n" }.into()
            }
            other => markup(&other).into(),
        };
        tex += &part;
    }
    tex
}

fn markup(event: &Event) -> &'static str {
    match event {
        Event::Start(Tag::Heading { .. }) => "\\section*{",
        Event::Start(Tag::Emphasis) => "\\emph{",
        Event::Start(Tag::Strong) => "\\textbf{",
        Event::Start(Tag::List(None)) => "\\begin{itemize}\n",
        Event::Start(Tag::List(Some(_))) => "\\begin{enumerate}\n",
        // Without the braces, an item's own bracket would start an option.
        Event::Start(Tag::Item) => "\\item{} ",
        Event::End(TagEnd::Heading(_)) => "}\n\n",
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}",
        Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
        Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
        Event::End(TagEnd::TableHead) => "\\hline\n",
        Event::End(TagEnd::Table) => "\\end{tabular}\n\n",
        Event::End(TagEnd::Paragraph) | Event::HardBreak | Event::Rule => "\n\n",
        Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
        _ => "",
    }
}

/// Text for the inside of a `verbatim` environment.
pub fn verbatim(text: &str) -> String {
    text.replace("\\end{verbatim}", "\\end {verbatim}")
}

pub fn escaped(text: &str) -> String {
    let sign = |c| match c {
        '{' | '}' | '$' | '&' | '#' | '_' | '%' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' | '~' => format!("\\{c}{{}}"),
        '≤' => "$\\le$".into(),
        '≥' => "$\\ge$".into(),
        '≠' => "$\\ne$".into(),
        '−' => "$-$".into(),
        _ => c.to_string(),
    };
    text.chars().map(sign).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn structure_and_formulas_are_kept_and_text_stays_text() {
        let markdown = "# Sum\n\n## Input\n\n- $a_1$ is *50%* of `\\b`\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n```\n1_2\n```\n";
        let expected = "\\section*{Input}\n\n\\begin{itemize}\n\
            \\item{} $a_1$ is \\emph{50\\%} of \\texttt{\\textbackslash{}b}\n\\end{itemize}\n\n\
            \\begin{tabular}{ll}\na & b \\\\\n\\hline\n1 & 2 \\\\\n\\end{tabular}\n\n\
            \\begin{verbatim}\n1_2\n\\end{verbatim}\n\n";
        assert_eq!(super::to_tex(markdown), expected);
    }
}
