//! The manual can be followed as it is written, and its links lead somewhere.
//!
//! Each page is followed from top to bottom in a folder of its own, by the kinds of its blocks:
//!
//! - `sh`: each line is run, and must exit with 0, or with N if it ends in `# exits N`.
//! - `text output`: the last command has printed these lines. `…` stands for what varies.
//! - `toml title="PATH"`, in any language: the file is written. GitHub shows no title, so the text
//!   must name the path too.
//!
//! Commands that need the reader's own files or a cluster are in `console` blocks.

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Desk, JUROR, Outcome};

const TOP: &str = env!("CARGO_MANIFEST_DIR");
const NEEDS_PYTHON_AND_JAVA: &str = "docs/guides/unit-tests.md";

fn pages() -> Vec<PathBuf> {
    let docs = walkdir::WalkDir::new(Path::new(TOP).join("docs"))
        .into_iter()
        .map(|file| file.unwrap().into_path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let at_top = ["README.md", "CHANGELOG.md"].map(|name| Path::new(TOP).join(name));
    at_top.into_iter().chain(docs).collect()
}

/// Each fenced block's first line, which gives its kind, and its body.
fn blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Returns what the command printed.
fn run(page: &Path, line: &str, desk: &Desk, cache: &Desk) -> String {
    let folder = Path::new(JUROR).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut shell = desk.program("sh");
    shell.args(["-c", line]).env("PATH", path).env("JUROR_CACHE_DIR", cache.path(""));
    let Outcome { status, stdout, stderr } = shell.output().unwrap().into();
    let expected = line.rsplit_once("# exits ").map_or(0, |(_, status)| status.parse().unwrap());
    assert_eq!(status, expected, "{}: {line}\n{stdout}{stderr}", page.display());
    stdout + &stderr
}

/// Whether some line of `printed` holds `shown`, however wide its columns are.
fn has_line(printed: &str, shown: &str) -> bool {
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts: Vec<_> = squeezed(shown).split('…').map(regex::escape).collect();
    let pattern = regex::Regex::new(&parts.join(".*")).unwrap();
    printed.lines().any(|line| pattern.is_match(&squeezed(line)))
}

/// Returns the number of commands that it ran.
fn follow(page: &Path, cache: &Desk) -> usize {
    let text = fs::read_to_string(page).unwrap();
    if !blocks(&text).any(|(kind, _)| kind == "sh") {
        return 0;
    }
    let desk = Desk::new();
    let mut copy = Command::new("cp");
    copy.args(["-r", "problems", "testdata", "docs"]).arg(desk.path("")).current_dir(TOP);
    assert!(copy.status().unwrap().success());

    let (mut commands, mut printed) = (0, String::new());
    for (kind, body) in blocks(&text) {
        if kind == "sh" {
            for line in body.replace("\\\n", "").lines() {
                printed = run(page, line, &desk, cache);
                commands += 1;
            }
        } else if kind == "text output" {
            for shown in body.lines() {
                assert!(has_line(&printed, shown), "{}: {shown}\n{printed}", page.display());
            }
        } else if let Some(file) = kind.split('"').nth(1) {
            assert!(text.contains(&format!("`{file}`")), "{} hides {file}", page.display());
            desk.write(file, body);
        }
    }
    commands
}

#[test]
fn every_page_can_be_followed() {
    let mut pages = pages();
    pages.retain(|page| !page.ends_with(NEEDS_PYTHON_AND_JAVA));
    let cache = Desk::new();
    std::thread::scope(|scope| {
        for page in &pages {
            let cache = &cache;
            scope.spawn(move || {
                let is_guide = page.parent().unwrap().ends_with("guides");
                assert!(follow(page, cache) > 0 || !is_guide, "{} runs nothing", page.display());
            });
        }
    });
}

#[test]
#[ignore = "needs Python, Java and JUnit 4"]
fn the_guide_to_unit_tests_can_be_followed() {
    assert!(follow(&Path::new(TOP).join(NEEDS_PYTHON_AND_JAVA), &Desk::new()) > 0);
}

#[test]
fn the_readme_links_to_every_guide_and_reference_page() {
    let readme = include_str!("../README.md");
    for page in pages() {
        let path = page.strip_prefix(TOP).unwrap().to_str().unwrap();
        if path.starts_with("docs/guides/") || path.starts_with("docs/reference/") {
            assert!(readme.contains(&format!("]({path})")), "{path}");
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !heading.is_empty() {
                let text = fs::read_to_string(target)
                    .unwrap()
                    .to_lowercase()
                    .replace(['`', ',', '.', '\''], "");
                let mut headings =
                    text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
                assert!(
                    headings.any(|(_, title)| title.replace(' ', "-") == heading),
                    "{}: {link}",
                    page.display()
                );
            }
        }
    }
}
