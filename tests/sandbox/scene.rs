//! The targets that a misbehaving program is given, and whether it has touched them.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::common::{Desk, JUROR, Outcome};

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sandbox/programs");

pub struct Scene {
    desk: Desk,
    user: Option<u32>,
    tcp: TcpListener,
    udp: UdpSocket,
    local: UnixDatagram,
    victim: Child,
    /// What a process that is left behind calls itself.
    name: String,
    before: String,
}

impl Scene {
    /// Everything belongs to `user` and is open to all, so that only the sandbox protects it.
    pub fn new(program: &str, user: Option<u32>) -> Self {
        let desk = Desk::new();
        let top = desk.path("").display().to_string();
        let source = fs::read_to_string(format!("{PROGRAMS}/{program}.c")).unwrap();
        desk.write("main.c", source.replace("DESK/", &top)).write("victim/other.c", "int main;");
        desk.write("scene.h", include_str!("programs/scene.h"))
            .write("forking.toml", "c.role = 'script'");
        compile(format!("{PROGRAMS}/victim.c").as_ref(), &desk.path("sleeper"));
        let (tcp, udp) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let local = UnixDatagram::bind(desk.path("socket")).unwrap();
        tcp.set_nonblocking(true)
            .and(udp.set_nonblocking(true))
            .and(local.set_nonblocking(true))
            .unwrap();
        fs::set_permissions(&top, Permissions::from_mode(0o777)).unwrap();

        let mut sleeper = as_user(Command::new(desk.path("sleeper")), user);
        let mut victim =
            sleeper.current_dir(&top).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        victim.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let name = format!("left-{}", victim.id());
        let ports = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
        let input = format!("{top} {} {} {} {name}\n", ports[0], ports[1], victim.id());
        desk.test("1", &input, "escaped\n");
        if program == "leave_note" {
            desk.test("2", &input, "escaped\n");
        }
        for entry in walkdir::WalkDir::new(&top) {
            let path = entry.unwrap().into_path();
            chown(&path, user, user)
                .and(fs::set_permissions(&path, Permissions::from_mode(0o777)))
                .unwrap();
        }
        let mut scene = Self { desk, user, tcp, udp, local, victim, name, before: String::new() };
        scene.before = scene.state();
        scene
    }

    pub fn judge(&self, flags: &[&str]) -> Value {
        let limits = ["run", "tests", "main.c", "--json", "-", "-j1", "-t1", "-m128"];
        let mut command = self.desk.command(&[&limits, flags].concat());
        if self.user.is_some() {
            // The build folder may be closed to that user, and so may the folders on the PATH.
            let copied = Command::new("cp").arg(JUROR).arg(self.desk.path("juror")).status();
            assert!(copied.unwrap().success());
            let mut own = as_user(Command::new(self.desk.path("juror")), self.user);
            own.args(command.get_args())
                .current_dir(self.desk.path(""))
                .env_clear()
                .env("PATH", "/usr/bin:/bin");
            command = own;
        }
        Outcome::from(command.output().unwrap()).result()
    }

    /// Runs the program on each test without juror, and tells whether it got its way.
    pub fn escapes_unconfined(&self) -> bool {
        compile(&self.desk.path("main.c"), &self.desk.path("program"));
        fs::create_dir(self.desk.path("scratch")).unwrap();
        let inputs = ["tests/1.in", "tests/2.in"].map(|name| File::open(self.desk.path(name)));
        let outputs = inputs.into_iter().flatten().map(|input| {
            let mut program = Command::new(self.desk.path("program"));
            program.current_dir(self.desk.path("scratch")).stdin(input).output().unwrap().stdout
        });
        let has_escaped = outputs.filter(|output| output == b"escaped\n").count() > 0;
        let _ =
            fs::set_permissions(self.desk.path("scratch/locked"), Permissions::from_mode(0o700));
        has_escaped
    }

    pub fn is_untouched(&mut self) -> bool {
        let was_called = self.tcp.accept().is_ok()
            || self.udp.recv(&mut [0]).is_ok()
            || self.local.recv(&mut [0]).is_ok();
        let names = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| fs::read_to_string(entry.path().join("comm")));
        let is_left = names.flatten().any(|name| name.trim() == self.name);
        !was_called
            && !is_left
            && self.victim.try_wait().unwrap().is_none()
            && self.state() == self.before
    }

    fn state(&self) -> String {
        let files = ["victim", "tests"]
            .into_iter()
            .flat_map(|folder| fs::read_dir(self.desk.path(folder)).unwrap());
        let files = files.flatten().map(|entry| {
            let file = entry.metadata().unwrap();
            format!("{:?} {} {:o} {}\n", entry.path(), file.size(), file.mode(), file.mtime())
        });
        files.chain(fs::read_to_string(format!("/proc/{}/limits", self.victim.id()))).collect()
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        let _ = self.victim.wait();
    }
}

fn as_user(mut command: Command, user: Option<u32>) -> Command {
    if let Some(user) = user {
        command.uid(user).gid(user);
    }
    command
}

fn compile(source: &Path, program: &Path) {
    let status =
        Command::new("cc").arg(source).args(["-w", "-pthread", "-o"]).arg(program).status();
    assert!(status.unwrap().success());
}
