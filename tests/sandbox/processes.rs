//! The processes of a communication task are each confined, and have no channel but the manager.

use crate::common::{Desk, expect};

/// Tells process 0 a folder and a secret, and passes its process id on to process 1, which is to
/// find out the secret.
const MANAGER: &str = r#"
    char folder[200], secret[20], word[20] = "";
    scanf("%s %s", folder, secret);
    for (int at = 0; at < 2; at++) {
        FILE *to = fopen(argv[2 + 2 * at], "w");
        fprintf(to, "%s %s\n", folder, at ? word : secret), fflush(to);
        fscanf(fopen(argv[1 + 2 * at], "r"), "%19s", word);
    }
    puts(strcmp(word, secret) ? "0" : "1");"#;

/// What process 0 does with the `word`, and how process 1 tries to get it back.
const CHANNELS: [[&str; 2]; 4] = [
    [
        r#"fprintf(f = fopen(path("note"), "w") ?: stderr, "%s\n", word), fflush(f);"#,
        r#"GET(path("note"));"#,
    ],
    ["", r#"GET(path("tests/secret"));"#],
    ["prctl(PR_SET_NAME, word);", r#"GET(of_other("comm"));"#],
    ["strcpy(argv[0], word);", r#"GET(of_other("cmdline"));"#],
];

const PROGRAM: &str = r#"
    char folder[200], word[20], name[300]; FILE *f;
    #include <sys/prctl.h>
    #define path(end) (sprintf(name, "%s%s", folder, end), name)
    #define GET(file) ((f = fopen(file, "r")) && (fscanf(f, "%19s", word), !fclose(f)))
    #define of_other(end) (sprintf(name, "/proc/%s/%s", word, end), name)
    scanf("%s %s", folder, word);
    if (*argv[1] == '0') { SEND printf("%d\n", getpid()); } else { RECEIVE puts(word); }
    fflush(stdout);
    while (getchar() != EOF);"#;

fn gets_through(flags: &[&str], verdict: &str) {
    let desk = Desk::new();
    let folder = desk.path("").display().to_string();
    desk.write("tests/1.in", format!("{folder} swordfish")).write("tests/secret", "swordfish");
    desk.write("tests/problem.toml", "manager = 'manager.c'\nprocesses = 2\ntime_limit = 20");
    desk.c("tests/manager.c", MANAGER);
    for [send, receive] in CHANNELS {
        desk.c("a.c", &PROGRAM.replace("SEND", send).replace("RECEIVE", receive));
        // The last word shows that process 1 ran to its end.
        let text = if verdict == "WA" { "from 1: " } else { "" };
        expect(&desk.judge(&[&["tests", "a.c"], flags].concat()), verdict, text);
    }
}

#[test]
fn a_secret_does_not_pass_between_processes() {
    gets_through(&[], "WA");
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn a_secret_passes_in_neither_tier() {
    for tier in ["a", "b"] {
        gets_through(&["--sandbox-tier", tier], "WA");
    }
}

#[test]
fn a_secret_passes_unconfined() {
    gets_through(&["--no-sandbox"], "AC");
}
