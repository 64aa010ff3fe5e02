//! juror against the cost of just starting programs, and against other tools.
//!
//! `cargo bench --bench speed [-- PART…]`, where a part is tiny, single, many, large, header or
//! peers. The peers must be on the PATH. `docs/speed.md` has the figures.

mod peers;
mod yard;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use yard::{TESTS, Yard, medians, millis, time};

const ROUNDS: usize = 9;

type Part = fn(&Yard);

fn main() {
    let asked: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, Part); 6] = [
        ("tiny", tiny),
        ("single", single),
        ("many", many),
        ("large", large),
        ("header", header),
        ("peers", peers::compare),
    ];
    let yard = Yard::new();
    for (name, part) in parts {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            part(&yard);
        }
    }
}

fn tiny(yard: &Yard) {
    let tests = yard.tests("tiny", TESTS);
    // It is the loop's own executable, since juror would give the source a quicker start.
    let judge = |flags: &[&str]| time(yard.juror(&["run", "tiny", "sum"]).args(flags));
    let [bare, bare_twice, one, two, tier_b] = medians(
        ROUNDS,
        [
            &|| yard.spawn_loop(&tests, 1),
            &|| yard.spawn_loop(&tests, 2),
            &|| judge(&["-j1"]),
            &|| judge(&["-j2"]),
            &|| judge(&["-j1", "--sandbox-tier", "b"]),
        ],
    );
    println!("{TESTS} tiny tests: bare spawn loop {}", millis(bare));
    println!(
        "  -j 1: {}, {:.2}× the loop (target: at most 1.25)",
        millis(one),
        one.div_duration_f64(bare)
    );
    println!(
        "  -j 1 in tier B: {}, {:.2}× the loop",
        millis(tier_b),
        tier_b.div_duration_f64(bare)
    );
    println!(
        "  -j 2: {}, {:.2}× faster than -j 1 (target: 1.8)",
        millis(two),
        one.div_duration_f64(two)
    );
    println!(
        "  the loop on two threads: {:.2}× faster than on one",
        bare.div_duration_f64(bare_twice)
    );
}

fn single(yard: &Yard) {
    yard.tests("single", 1);
    let [once] = medians(5 * ROUNDS, [&|| time(&mut yard.juror(&["run", "single", "sum.cpp"]))]);
    println!("one test, build cached: {} (target: under 20 ms)", millis(once));
}

fn many(yard: &Yard) {
    let counts = [10_000, 100_000];
    let [fewer, more] = counts.map(|count| {
        let folder = count.to_string();
        yard.tests(&folder, count);
        move || time(&mut yard.juror(&["run", &folder, "sum.cpp"])) / count as u32
    });
    let [fewer, more] = medians(2, [&fewer, &more]);
    let ratio = more.div_duration_f64(fewer);
    println!("each of 100,000 tests: {more:.0?}, {ratio:.2}× each of 10,000 (target: at most 1.2)");
}

/// The time that comparing takes is in the `compare` benchmark.
fn large(yard: &Yard) {
    fs::create_dir(yard.path("large")).unwrap();
    fs::write(yard.path("large/1.in"), "").unwrap();
    let mut answer = BufWriter::new(File::create(yard.path("large/1.ans")).unwrap());
    (0..20_000_000).for_each(|number| writeln!(answer, "{number:09}").unwrap());
    answer.flush().unwrap();
    for rule in ["lines", "tokens", "float", "exact"] {
        let mut juror =
            yard.juror(&["run", "large", "-t60", "--compare", rule, "--", "cat", "large/1.ans"]);
        let mut juror = juror.spawn().unwrap();
        let mut peak = 0;
        while juror.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", juror.id())).unwrap_or_default();
            let figure =
                status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
            peak = peak.max(figure.map_or(0, |kib| kib.parse().unwrap()));
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(juror.wait().unwrap().success());
        println!(
            "200 MB under {rule}: juror's peak {:.1} MiB (target: under 64)",
            f64::from(peak) / 1024.0
        );
    }
}

fn header(yard: &Yard) {
    yard.tests("header", 1);
    let source = yard::SUM.replace("iostream", "bits/stdc++.h");
    let edits = std::cell::Cell::new(0);
    let judge_an_edit = || {
        fs::write(yard.path("all.cpp"), format!("{source}// {}\n", edits.replace(edits.get() + 1)))
            .unwrap();
        time(&mut yard.juror(&["run", "header", "all.cpp"]))
    };
    // The header is precompiled on its third use.
    (0..3).for_each(|_| _ = judge_an_edit());
    let plain = || {
        let mut compiler = Command::new("g++");
        time(
            compiler
                .args(["-O2", "-std=gnu++23", "all.cpp"])
                .current_dir(yard.path(""))
                .stdout(Stdio::null()),
        )
    };
    let [plain, judged] = medians(5, [&plain, &judge_an_edit]);
    let ratio = plain.div_duration_f64(judged);
    println!(
        "bits/stdc++.h: g++ {}, juror's whole run {}, {ratio:.2}× faster (target: 2.5)",
        millis(plain),
        millis(judged)
    );
}
