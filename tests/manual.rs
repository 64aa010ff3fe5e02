//! The manual's `sh` blocks run as they are written, and its links lead somewhere.
//!
//! A command must exit with 0, or with N if it ends in `# exits N`. Commands that need the reader's
//! own files or a cluster are in `console` blocks.

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Desk, JUROR, Outcome};

const TOP: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs = walkdir::WalkDir::new(Path::new(TOP).join("docs"))
        .into_iter()
        .map(|file| file.unwrap().into_path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    [Path::new(TOP).join("README.md")].into_iter().chain(docs).collect()
}

fn commands(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().replace("\\\n", "");
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    blocks.flat_map(str::lines).map(String::from).collect()
}

#[test]
fn every_command_runs() {
    let path = format!(
        "{}:{}",
        Path::new(JUROR).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let cache = Desk::new();
    let run_page = |page: PathBuf| {
        let desk = Desk::new();
        let mut copy = Command::new("cp");
        assert!(
            copy.args(["-r", "problems", "testdata", "docs"])
                .arg(desk.path(""))
                .current_dir(TOP)
                .status()
                .unwrap()
                .success()
        );
        for line in commands(&page) {
            let mut shell = desk.program("sh");
            shell.args(["-c", &line]).env("PATH", &path).env("JUROR_CACHE_DIR", cache.path(""));
            let Outcome { status, stdout, stderr } = shell.output().unwrap().into();
            let expected =
                line.rsplit_once("# exits ").map_or(0, |(_, status)| status.parse().unwrap());
            assert_eq!(status, expected, "{}: {line}\n{stdout}{stderr}", page.display());
        }
    };
    assert!(pages().iter().flat_map(|page| commands(page)).count() > 10);
    std::thread::scope(|scope| {
        for page in pages() {
            scope.spawn(|| run_page(page));
        }
    });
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
