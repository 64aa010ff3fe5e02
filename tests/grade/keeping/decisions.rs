//! A regrade that leaves out a flag does not undo the marks that the flag decided.

use std::fs;

use super::{RIGHT, quick_class, words};
use crate::common::Desk;

fn class_with_overrides() -> Desk {
    let desk = quick_class();
    desk.write("overrides.csv", "use,Ben,tests,mended/sum.sh").write("mended/sum.sh", RIGHT);
    desk
}

#[test]
fn a_forgotten_flag_changes_no_mark_until_juror_is_told_to_forget_it() {
    for flags in [
        "--overrides overrides.csv",
        "--roster roster.csv",
        "--gradebook worksheet.csv",
        "--deadline 2001-01-01",
        "--languages own.toml",
        "--compare exact",
        "--checker yes.c",
        "--output-limit 1B",
    ] {
        let desk = class_with_overrides();
        desk.write("roster.csv", "id,name\nAda,Ada\nBen,Ben\nCy,Cy").c("yes.c", "return 0;");
        desk.write("own.toml", "[own]\nextensions = ['sh']\ntools = ['true']\nrun = '{tool}'");
        desk.write("tests/1.ans", "2 \n");
        let old = fs::File::open(desk.path("class/Ada/sum.sh")).unwrap();
        old.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 29)).unwrap();
        desk.grade(&words(flags)).expect(0, &[]);
        let (grades, name) = (desk.read("out/grades.csv"), &words(flags)[0][2..]);
        for _ in 0..2 {
            desk.grade(&[]).expect(2, &[&format!("had {flags},"), &format!("--forget {name} ")]);
            assert_eq!(desk.read("out/grades.csv"), grades, "{flags}");
        }
        desk.grade(&["--forget", name]).expect(0, &[]);
        assert_ne!(desk.read("out/grades.csv"), grades, "{flags}");
        assert!(!desk.grade(&[]).expect(0, &[]).stdout.contains("warning"));
    }
}

#[test]
fn a_flag_that_decided_no_mark_may_be_left_out() {
    let desk = quick_class();
    desk.grade(&words("-t 3 -m 100 --one-problem")).expect(0, &[]);
    let notice = "had --memory-limit 100 --one-problem --time-limit 3; this one stops if";
    desk.grade(&[]).expect(0, &[notice, "No mark changed"]);
    desk.write("class/Ben/sum.sh", RIGHT).grade(&[]).expect(0, &["Marks changed"]);
}

#[test]
fn the_users_own_languages_file_counts_as_a_flag() {
    let desk = quick_class();
    let file = ".config/juror/languages.toml";
    desk.write(file, "[own]\nextensions = ['sh']\ntools = ['true']\nrun = '{tool}'");
    desk.grade(&[]).expect(0, &[]);
    fs::rename(desk.path(file), desk.path("own.toml")).unwrap();
    desk.grade(&[]).expect(2, &["--forget languages"]);
    desk.grade(&words("--languages own.toml")).expect(0, &["No mark changed"]);
}

#[test]
fn merge_holds_the_flags_of_its_shards_against_the_last_run() {
    for folder in ["out", "shards"] {
        let desk = class_with_overrides();
        let merge = |flags: &str, more: &str| {
            for shard in ["1/2", "2/2"] {
                let grade = format!("grade tests class -o {folder} --shard {shard} {flags}");
                desk.juror(&words(&grade)).expect(0, &[]);
            }
            desk.juror(&words(&format!("merge {folder} -o out {more}")))
        };
        merge("--overrides overrides.csv", "").expect(0, &[]);
        merge("", "").expect(2, &["--overrides overrides.csv", "the marks of Ben"]);
        desk.juror(&words("report out")).expect(0, &[]);
        desk.grade(&[]).expect(2, &["--forget overrides"]);
        assert_eq!(desk.result_of("Ben")["score"], 100);
        merge("", "--forget overrides").expect(0, &["Ben: tests 100 → 50"]);
    }
}
