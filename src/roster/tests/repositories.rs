//! Commits as attempts. Git makes the repositories, and juror reads them without it.

use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Command;

use flate2::write::ZlibEncoder;

use super::*;
use crate::model::Timing;

impl Course {
    /// Runs git in Ada's folder, at noon on a day in March.
    fn git(self, day: u8, arguments: &str) -> Self {
        let date = format!("2026-03-{day:02}T12:00:00Z");
        let mut git = Command::new("git");
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .current_dir(self.path("in/ada"));
        git.envs([
            ("GIT_AUTHOR_DATE", &*date),
            ("GIT_COMMITTER_DATE", &date),
            ("GIT_CONFIG_NOSYSTEM", "1"),
        ]);
        git.args(["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]);
        let output = git.args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        self
    }

    fn commit(self, day: u8, name: &str) -> Self {
        let text = format!("{}\n// day {day}", program(&"long ".repeat(99)));
        self.file(&format!("ada/{name}"), text).git(day, "add -A").git(day, "commit -m work")
    }
}

/// Both problems are done by the deadline, and `max` and the README change after it.
fn course() -> Course {
    let course = Course::new("sum max", &["ada/README.md"]).git(1, "init -b main");
    let course = course.commit(1, "sum.c").commit(2, "src/max.c").commit(3, "src/max.c");
    course.commit(12, "src/max.c").commit(13, "README.md").due("2026-03-10")
}

/// The day on which each graded program was written, and `!` if it is late.
fn days(course: &Course) -> String {
    let class = course.read();
    let day = |work: &Work| match work {
        Work::HandedIn(it) if it.timing == Timing::Unknown => "untimed".to_owned(),
        Work::HandedIn(it) => {
            text_of(it).rsplit(' ').next().unwrap().to_owned()
                + ["", "!"][usize::from(it.timing.is_late())]
        }
        Work::Missing => "-".into(),
        Work::Unsettled(_) => "?".into(),
    };
    class.students[0].cells.iter().map(day).collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs git"]
fn the_last_commit_on_time_is_graded_from_loose_or_packed_objects() {
    for course in [course(), course().git(20, "gc --aggressive").git(20, "checkout --detach")] {
        assert_eq!(days(&course), "1 12!");
        assert!(course.reasons().contains("students can set"));
        let course = course.counting(AttemptRule::OnTime);
        assert_eq!(days(&course), "1 3");
        assert!(hand_in(&course.read(), 0, 1).shown.starts_with("ada/src/max.c in commit "));
        let class = course.counting(AttemptRule::Best).read();
        assert_eq!([0, 1].map(|problem| hand_in(&class, 0, problem).earlier.len()), [0, 2]);
    }
}

#[test]
#[ignore = "needs git"]
fn what_happens_after_the_deadline_does_not_count() {
    let course = course().git(14, "rm sum.c").commit(14, "max.py").counting(AttemptRule::OnTime);
    assert_eq!(days(&course), "1 3");
    assert!(course.read().attention.iter().all(|entry| !entry.holds_mark));
    assert_eq!(days(&course.overrides("extend,ada,2026-03-12 23:00Z")), "1 12");
}

#[test]
#[ignore = "needs git"]
fn a_late_merge_does_not_make_early_work_late() {
    let course =
        Course::new("sum max", &["ada/README.md"]).git(1, "init -b main").commit(1, "sum.c");
    let course = course.git(2, "checkout -b side").commit(2, "max.c").git(3, "checkout main");
    let course = course.git(15, "merge --no-ff side -m merge").due("2026-03-10");
    assert_eq!(days(&course), "1 2");
}

#[test]
#[ignore = "needs git"]
fn only_what_was_committed_has_a_time() {
    let course = course();
    let windows = fs::read_to_string(course.path("in/ada/sum.c")).unwrap().replace('\n', "\r\n");
    let course = course.file("ada/sum.c", windows).file("ada/src/max.c", program("edited"));
    assert_eq!(days(&course), "1 untimed");
    assert_eq!(days(&course.counting(AttemptRule::OnTime)), "1 3");
}

#[test]
#[ignore = "needs git"]
fn a_history_that_cannot_be_read_holds_the_marks_that_depend_on_it() {
    let course = course();
    let url = format!("file://{}", course.path("in/ada").display());
    let course = course.git(20, &format!("clone --depth 1 {url} ../../shallow"));
    fs::rename(course.path("in/ada"), course.path("whole")).unwrap();
    fs::rename(course.path("shallow"), course.path("in/ada")).unwrap();
    let course = course.counting(AttemptRule::OnTime);
    assert_eq!(days(&course), "? ?");
    assert!(course.reasons().contains("as in a shallow clone"));

    // The missing objects are not taken from elsewhere, however the way there is given.
    let objects = course.path("whole/.git/objects");
    let course = course.file("ada/.git/objects/info/alternates", objects.to_str().unwrap());
    assert_eq!(days(&course), "? ?");
    fs::remove_dir_all(course.path("in/ada/.git/objects")).unwrap();
    symlink(objects, course.path("in/ada/.git/objects")).unwrap();
    assert_eq!(days(&course), "? ?");
    fs::remove_dir_all(course.path("in/ada/.git")).unwrap();
    let course = course.file("ada/.git", "gitdir: ../../whole/.git");
    assert_eq!(days(&course), "? ?");
    assert_eq!(days(&course.overrides("accept,ada,*")), "untimed untimed");
}

#[test]
#[ignore = "needs git"]
fn nothing_in_a_repository_is_run() {
    let course = course().file("ada/.gitattributes", "* filter=x").counting(AttemptRule::OnTime);
    let touch = format!("touch {}", course.path("ran").display());
    let settings = format!(
        "[core]\nfsmonitor = {touch}\npager = {touch}\n[filter \"x\"]\nsmudge = {touch}\nclean = {touch}"
    );
    let course = course.file("ada/.git/config", settings);
    assert_eq!(days(&course), "1 3");
    assert!(!course.path("ran").exists());
}

/// A repository of loose objects under made-up ids. Its one commit is on time, and has tree 2.
fn forged(objects: &[(u8, &str, Vec<u8>)]) -> Course {
    let id = |byte: u8| format!("{byte:02x}").repeat(20);
    let who = "Ada <a@example.org> 1772000000 +0000";
    let commit = format!("tree {}\nauthor {who}\ncommitter {who}\n\nwork", id(2));
    let course = Course::new("sum", &["ada/sum.c"]).file("ada/.git/HEAD", id(1));
    let all = [(1, "commit", commit.into_bytes())];
    let course = all.iter().chain(objects).fold(course, |course, (byte, kind, content)| {
        let mut packed = ZlibEncoder::new(Vec::new(), Default::default());
        write!(packed, "{kind} {}\0", content.len())
            .and_then(|()| packed.write_all(content))
            .unwrap();
        let name = format!("ada/.git/objects/{}/{}", &id(*byte)[..2], &id(*byte)[2..]);
        course.file(&name, packed.finish().unwrap())
    });
    course.due("2026-03-10").counting(AttemptRule::OnTime)
}

#[test]
fn a_commit_cannot_write_outside_its_folder_or_without_end() {
    let entry = |name: &str, id: u8| [name.as_bytes(), b"\0", &[id; 20]].concat();
    let blob = || (3, "blob", program("day 1").into_bytes());
    assert_eq!(days(&forged(&[(2, "tree", entry("100644 sum.c", 3)), blob()])), "1");
    let cases = [
        (entry("100644 a/../../sum.c", 3), "it is damaged"),
        (entry("100644 /sum.c/", 4), "it is damaged"),
        (entry("40000 ..", 2), "it is damaged"),
        ([entry("40000 a", 2), entry("40000 b", 2)].concat(), "nested folders"),
        (entry("100644 sum.c", 2), "it is damaged"),
    ];
    for (tree, cause) in cases {
        let course = forged(&[(2, "tree", tree), blob()]);
        assert!(days(&course) == "?" && course.reasons().contains(cause), "{}", course.reasons());
    }
}
