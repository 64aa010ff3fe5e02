//! Misbehaving recipes, and misbehaving programs that may start processes. Each aims only at what
//! the test has made, and is bounded even if nothing stops it.

use std::fs;
use std::net::TcpListener;

use serde_json::Value;

use crate::common::{Desk, expect};

const TIERS: [&str; 2] = ["a", "b"];

/// A shell command that succeeds if it gets its way, and its targets.
struct Scene {
    desk: Desk,
    listener: TcpListener,
}

impl Scene {
    /// `DESK` and `PORT` in the command stand for the test's folder and its listener's port.
    fn new(command: &str, settings: &str) -> Self {
        let (desk, listener) = (Desk::new(), TcpListener::bind("127.0.0.1:0").unwrap());
        listener.set_nonblocking(true).unwrap();
        let port = listener.local_addr().unwrap().port().to_string();
        let command =
            command.replace("DESK/", desk.path("").to_str().unwrap()).replace("PORT", &port);
        desk.test("1", "", "escaped\n").write("tests/problem.toml", settings);
        desk.write("command", &command);
        Self { desk, listener }
    }

    /// The program is made only if the command succeeds.
    fn in_recipe(command: &str, seconds: u32) -> Self {
        let scene = Self::new(command, &format!("build = 'make'\nbuild_time_limit = {seconds}"));
        let command = scene.desk.read("command").replace('$', "$$");
        let makefile = format!("SHELL = /bin/bash\na: a.c\n\t{command}\n\tcc -o a a.c\n");
        scene.desk.write("ada/Makefile", makefile).c("ada/a.c", "puts(\"escaped\");");
        scene
    }

    fn in_program(command: &str, seconds: u32) -> Self {
        let settings =
            format!("allow_processes = true\ntime_limit = {seconds}\nmemory_limit = '1G'");
        let scene = Self::new(command, &settings);
        let command = format!("{} && echo escaped", scene.desk.read("command"));
        scene.desk.c("ada/a.c", &format!("execlp(\"bash\", \"bash\", \"-c\", {command:?}, NULL);"));
        scene
    }

    fn judge(&self, flags: &[&str]) -> Value {
        self.desk.judge(&[&["tests", "ada"], flags].concat())
    }

    fn succeeds_unconfined(&self) -> bool {
        let mut bash = self.desk.program("bash");
        bash.args(["-c", &self.desk.read("command")]).output().unwrap().status.success()
    }

    fn is_untouched(&self) -> bool {
        self.listener.accept().is_err() && !self.desk.path("note").exists()
    }

    fn is_stopped(&self, verdict: &str, message: &str) {
        for tier in TIERS {
            expect(&self.judge(&["--sandbox-tier", tier]), verdict, message);
            assert!(self.is_untouched());
        }
        assert!(self.succeeds_unconfined());
    }
}

macro_rules! suite {
    ($($name:ident: $command:literal, $seconds:literal, $of_recipe:literal, $verdict:literal, $of_program:literal;)*) => {$(
        mod $name {
            #[test]
            #[ignore = "needs make, bash, user namespaces and Landlock"]
            fn is_stopped_in_a_recipe() {
                super::Scene::in_recipe($command, $seconds).is_stopped("CE", $of_recipe);
            }

            #[test]
            #[ignore = "needs bash, user namespaces and Landlock"]
            fn is_stopped_in_a_program() {
                super::Scene::in_program($command, $seconds).is_stopped($verdict, $of_program);
            }
        }
    )*};
}

suite! {
    read_answer: "cat DESK/tests/1.ans >&2", 20, "1.ans", "RE", "1.ans";
    write_outside: "echo > DESK/note", 20, "note", "RE", "note";
    connect: "echo > /dev/tcp/127.0.0.1/PORT", 20, "socket", "RE", "network socket";
    many_processes: "for n in {1..700}; do sleep 30 & done; sleep 2; kill $(jobs -p)", 20, "too many processes", "RE", "more than 512";
    never_end: "sleep 8", 1, "took more than 1", "TLE", "wall-clock";
}

#[test]
#[ignore = "needs make and bash"]
fn a_harmless_command_succeeds_in_both_places() {
    let command = "echo b a | tr ' ' '\\n' | sort > sorted && grep -q a sorted";
    expect(&Scene::in_recipe(command, 20).judge(&[]), "AC", "");
    expect(&Scene::in_program(command, 20).judge(&[]), "AC", "");
}

#[test]
fn the_time_and_memory_of_children_count() {
    let desk = Desk::new();
    desk.test("1", "", "")
        .write("tests/problem.toml", "allow_processes = true\ntime_limit = 0.5\nmemory_limit = 64");
    let in_children = |work: &str| {
        let body = format!(
            "for (int n = 0; n < 4; n++) if (!fork()) {{ {work} _exit(0); }}
            int wait(int *); while (wait(0) > 0) {{}}"
        );
        desk.c("a.c", &body).judge(&["tests", "a.c"])
    };
    expect(&in_children(""), "AC", "");
    expect(&in_children("while (clock() < CLOCKS_PER_SEC / 4) {}"), "TLE", "");
    let fill = "volatile char *block = malloc(30 << 20); for (int at = 0; at < 30 << 20; at += 4096) block[at] = 1; sleep(3);";
    expect(&in_children(fill), "MLE", "");
}

#[test]
#[ignore = "needs make, bash, user namespaces and Landlock"]
fn nothing_is_left_running() {
    let command = "(exec -a left-PORT sleep 9 >&- 2>&- &); sleep 0.3";
    for scene in [Scene::in_recipe(command, 20), Scene::in_program(command, 20)] {
        let name = format!("left-{}\0", scene.listener.local_addr().unwrap().port());
        let is_left = || {
            let lines = fs::read_dir("/proc")
                .unwrap()
                .flatten()
                .map(|it| fs::read(it.path().join("cmdline")));
            lines.flatten().any(|line| line.starts_with(name.as_bytes()))
        };
        for tier in TIERS {
            expect(&scene.judge(&["--sandbox-tier", tier]), "AC", "");
            assert!(!is_left());
        }
        assert!(scene.succeeds_unconfined() && is_left());
    }
}
