//! No output replaces a file that the run reads, and a bad path is refused before any judging.

use std::fs;
use std::os::unix::fs::symlink;

use super::{RIGHT, files_in, quick_class, words};
use crate::common::Desk;

/// Each line is a command, and after `=>` a part of its refusal.
#[track_caller]
fn expect_refusals(desk: &Desk, lines: &str) {
    let before = files_in(desk, "");
    for (command, refusal) in lines.trim().lines().map(|line| line.split_once(" => ").unwrap()) {
        desk.juror(&words(command)).expect(2, &[refusal]);
        assert!(files_in(desk, "") == before, "{command}");
    }
}

#[test]
fn no_output_of_a_class_replaces_an_input() {
    let desk = quick_class();
    desk.write("overrides.csv", "use,Ben,tests,mended.sh").write("mended.sh", RIGHT);
    desk.write("roster.csv", "id,name\nAda,Ada\nBen,Ben").write("own.toml", "");
    desk.grade(&words("--gradebook worksheet.csv")).expect(0, &[]);
    desk.juror(&words("grade tests class -o shard --shard 1/1")).expect(0, &[]);
    symlink("class", desk.path("link")).unwrap();
    expect_refusals(
        &desk,
        "
        grade tests class -o new --junit class/Ada/sum.sh => lies among the submissions
        grade tests class -o new --json link/new.json => lies among the submissions
        grade tests class -o new --json tests/1.ans => which this run reads
        grade tests class -o new --roster roster.csv --json ./roster.csv => replace roster.csv
        grade tests class -o new --languages own.toml --json own.toml => replace own.toml
        grade tests class -o new --overrides overrides.csv --json overrides.csv => this run reads
        grade tests class -o new --overrides overrides.csv --json mended.sh => this run reads
        grade tests class -o out --gradebook out/gradebook.csv => replace out/gradebook.csv
        grade tests class -o out --roster out/grades.csv => replace out/grades.csv
        report out --gradebook worksheet.csv --junit worksheet.csv => replace worksheet.csv
        report out --json out/stored/class.json => clashes with out/stored
        merge shard -o new --json shard/stored/shards/1-of-1.json => this run reads",
    );
}

#[test]
fn no_output_of_one_program_replaces_an_input_by_any_path() {
    let desk = quick_class();
    desk.write("tests/problem.toml", "checker = '../check.c'").c("check.c", "return 0;");
    desk.write("class/Ada/package.json", "{}").write(".config/juror/languages.toml", "");
    desk.write("gen.sh", "echo 1 2").write("data/3.ans", "4\n").write("tests/3.in", "2 2\n");
    desk.test("counterexample", "1 1\n", "2\n");
    symlink("../data/3.ans", desk.path("tests/3.ans")).unwrap();
    symlink("tests/1.in", desk.path("link.json")).unwrap();
    symlink("../tests/1.ans", desk.path("data/2.got")).unwrap();
    fs::hard_link(desk.path("tests/2.in"), desk.path("hard.json")).unwrap();
    expect_refusals(
        &desk,
        "
        verify tests --reference gen.sh --json tests/1.ans => this run reads
        run tests class/Ada --json tests/1.ans => this run reads
        run tests class/Ada --filter 2 --json new/../tests/./1.ans => this run reads
        run tests class/Ada --json link.json => 1.in, which this run reads
        run tests class/Ada --json hard.json => 2.in, which this run reads
        run tests class/Ada --json data/3.ans => this run reads
        run tests class/Ada --junit tests/problem.toml => this run reads
        run tests class/Ada --junit check.c => this run reads
        run tests class/Ada --junit .config/juror/languages.toml => this run reads
        run tests class/Ada --gradescope class/Ada/package.json => this run reads
        run tests class/Ben --keep-output data => 1.ans, which this run reads
        run tests --json gen.sh -- sh gen.sh => this run reads
        stress tests class/Ben --generator gen.sh --reference class/Ada --json gen.sh => reads
        stress tests class/Ben --generator gen.sh --reference class/Ada --out tests => reads
        stress tests class/Ben --generator gen.sh --reference class/Ada --out tests/a => --save",
    );
}

#[test]
fn a_path_that_cannot_take_its_output_is_refused_before_judging() {
    let desk = quick_class();
    symlink("new/a.json", desk.path("dangling")).unwrap();
    symlink("circle", desk.path("circle")).unwrap();
    expect_refusals(
        &desk,
        "
        run tests class/Ada --json class => it is a folder
        run tests class/Ada --json new/ => it is a folder
        run tests class/Ada --json worksheet.csv/a.json => cannot be written
        run tests class/Ada --json circle => cannot be written
        run tests class/Ada --keep-output worksheet.csv => cannot be written
        run tests class/Ada --json a --junit ./a => clashes with a, which --json writes
        run tests class/Ada --json new/a.json --gradescope dangling => clashes
        run tests class/Ada --json new --keep-output new => clashes
        grade tests class -o worksheet.csv => cannot be written
        grade tests class -o out --json out => clashes
        grade tests class -o out --junit out/grades.csv => clashes with out/grades.csv
        grade tests class -o out --json out/feedback/Ada.html => clashes with out/feedback",
    );
}

#[test]
fn outputs_may_lie_beside_the_inputs_and_be_written_again() {
    let desk = quick_class();
    for _ in 0..2 {
        let reports = "--json tests/a.json --junit class/Ben/a.xml --gradescope tests/new/b.json";
        let run = format!("run tests class/Ben {reports} --keep-output tests");
        desk.juror(&words(&run)).expect(1, &[]);
        desk.grade(&words("--json out/results.json --junit out/a.xml")).expect(0, &[]);
    }
    assert_eq!(desk.read("tests/2.got"), "2\n");
}
