//! From rules to a seccomp filter. seccompiler cannot make a filter that asks a supervisor.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W,
    sock_filter,
};

use crate::os::kernel_is_at_least;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xC000_00B7;

/// Offsets in `seccomp_data`.
const NUMBER_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const ARGUMENTS_AT: u32 = 16;

const RULES_IN_A_ROW: usize = 16;

/// What becomes of a call.
#[derive(Clone, Copy)]
pub enum Effect {
    Allow,
    /// Return this error; 0 pretends that the call worked.
    Fail(i32),
    /// Ask the runner. Where the kernel cannot, allow the call or fail with EPERM.
    Ask {
        else_allow: bool,
    },
}

/// A test of 32 bits of an argument.
#[derive(Clone, Copy)]
pub struct Condition {
    offset: u32,
    mask: u32,
    value: u32,
    wants_equal: bool,
}

/// All that holds for one call. The first case whose tests all hold decides. If none does, the
/// call fails with ENOSYS.
pub struct CallRule {
    pub call: libc::c_long,
    pub cases: Vec<(Vec<Condition>, Effect)>,
}

impl Condition {
    /// The lower half of the argument, masked, is `value`.
    pub fn bits(argument: usize, mask: i32, value: i32) -> Self {
        let offset = ARGUMENTS_AT + 8 * argument as u32;
        Self { offset, mask: mask as u32, value: value as u32, wants_equal: true }
    }

    pub fn is(argument: usize, value: i32) -> Self {
        Self::bits(argument, !0, value)
    }

    pub fn any_of(argument: usize, mask: i32) -> Self {
        Self { wants_equal: false, ..Self::bits(argument, mask, 0) }
    }

    /// The same test of the upper half.
    pub fn upper(self) -> Self {
        Self { offset: self.offset + 4, ..self }
    }
}

/// Loading a real filter would take half a millisecond.
pub fn check_available() -> io::Result<()> {
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel reads nothing through a null pointer, and says so with EFAULT.
    unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, 0usize) };
    let cause = io::Error::last_os_error();
    if cause.raw_os_error() == Some(libc::EFAULT) { Ok(()) } else { Err(cause) }
}

/// Installs the filter, and returns the descriptor on which it asks, if it can.
pub fn install(rules: &[CallRule]) -> io::Result<Option<OwnedFd>> {
    // An answer of "go ahead" needs Linux 5.5. A filter above this one may have the only listener.
    if kernel_is_at_least(5, 5)
        && let Ok(listener) = load(&compile(rules, true), libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)
    {
        // SAFETY: the kernel has just returned this descriptor.
        return Ok(Some(unsafe { OwnedFd::from_raw_fd(listener) }));
    }
    load(&compile(rules, false), 0).map(|_| None)
}

fn load(code: &[sock_filter], flags: libc::c_ulong) -> io::Result<i32> {
    let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_ptr().cast_mut() };
    // Without this, kernels before 5.16 slow down whatever is filtered, which would count as time.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel copies the program, which `code` holds.
    match unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    } {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result as i32),
    }
}

fn compile(rules: &[CallRule], can_ask: bool) -> Vec<sock_filter> {
    let mut sorted: Vec<_> = rules.iter().collect();
    sorted.sort_by_key(|rule| rule.call);
    let start = vec![
        read(ARCHITECTURE_AT),
        jump_if(ARCHITECTURE, 1, 0),
        statement(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS),
        read(NUMBER_AT),
    ];
    [start, search(&sorted, can_ask)].concat()
}

/// A binary search, since on installing a filter the kernel runs it for every call number.
fn search(sorted: &[&CallRule], can_ask: bool) -> Vec<sock_filter> {
    if sorted.len() <= RULES_IN_A_ROW {
        return try_each(sorted, can_ask);
    }
    let (lower, upper) = sorted.split_at(sorted.len() / 2);
    let below = search(lower, can_ask);
    let is_upper = sock_filter { jf: 1, ..statement(BPF_JMP | BPF_JGE, upper[0].call as u32) };
    let to_upper = statement(BPF_JMP | BPF_JA, below.len() as u32);
    [vec![is_upper, to_upper], below, search(upper, can_ask)].concat()
}

fn try_each(rules: &[&CallRule], can_ask: bool) -> Vec<sock_filter> {
    let unknown = finish(Effect::Fail(libc::ENOSYS), can_ask);
    let mut code = Vec::new();
    for rule in rules {
        let mut body = Vec::new();
        for (tests, effect) in &rule.cases {
            for (at, test) in tests.iter().enumerate() {
                let to_next_case = 3 * (tests.len() - at - 1) + 1;
                let (equal, other) =
                    if test.wants_equal { (0, to_next_case) } else { (to_next_case, 0) };
                let mask = statement(BPF_ALU | BPF_AND, test.mask);
                body.extend([read(test.offset), mask, jump_if(test.value, equal, other)]);
            }
            body.push(finish(*effect, can_ask));
        }
        if rule.cases.last().is_none_or(|(tests, _)| !tests.is_empty()) {
            body.push(unknown);
        }
        code.push(jump_if(rule.call as u32, 0, body.len()));
        code.extend(body);
    }
    code.push(unknown);
    code
}

fn finish(effect: Effect, can_ask: bool) -> sock_filter {
    let fail = |error| libc::SECCOMP_RET_ERRNO | error as u32;
    let outcome = match effect {
        Effect::Ask { .. } if can_ask => libc::SECCOMP_RET_USER_NOTIF,
        Effect::Allow | Effect::Ask { else_allow: true } => libc::SECCOMP_RET_ALLOW,
        Effect::Ask { else_allow: false } => fail(libc::EPERM),
        Effect::Fail(error) => fail(error),
    };
    statement(BPF_RET, outcome)
}

fn read(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn jump_if(value: u32, equal: usize, other: usize) -> sock_filter {
    let short = |skip: usize| u8::try_from(skip).expect("a rule is shorter than 256 instructions");
    sock_filter { jt: short(equal), jf: short(other), ..statement(BPF_JMP | BPF_JEQ, value) }
}

#[cfg(test)]
mod tests {
    use super::super::{RunnerToken, policy};
    use super::*;
    use crate::sandbox::Role;

    /// What the filter returns for a call with `argument` in each half of each argument.
    fn outcome(code: &[sock_filter], call: u32, argument: u32) -> u32 {
        let (mut next, mut value) = (0, 0);
        loop {
            let sock_filter { code: operation, jt, jf, k } = code[next];
            let branch = |holds| usize::from(if holds { jt } else { jf });
            next += 1;
            match (u32::from(operation), k) {
                (BPF_RET, _) => return k,
                (BPF_ABS, NUMBER_AT) => value = call,
                (BPF_ABS, ARCHITECTURE_AT) => value = ARCHITECTURE,
                (BPF_ABS, _) => value = argument,
                (other, _) if other == BPF_ALU | BPF_AND => value &= k,
                (other, _) if other == BPF_JMP | BPF_JA => next += k as usize,
                (other, _) if other == BPF_JMP | BPF_JEQ => next += branch(value == k),
                (other, _) if other == BPF_JMP | BPF_JGE => next += branch(value >= k),
                (other, _) => panic!("unknown operation {other}"),
            }
        }
    }

    #[test]
    fn the_filter_decides_each_call_as_its_one_rule_says() {
        const X32_WRITE: u32 = 0x4000_0001;
        for role in [Role::Native, Role::Single, Role::Script, Role::Build] {
            let rules = policy::rules(role, RunnerToken(0x7_0000_0007), true);
            let code = compile(&rules, true);
            for call in (0..600).chain([X32_WRITE, u32::MAX]) {
                let own: Vec<_> = rules.iter().filter(|rule| rule.call as u32 == call).collect();
                assert!(own.len() <= 1, "call {call} has two rules");
                for argument in [0, 1, 7, 0x21, u32::MAX] {
                    let holds =
                        |test: &Condition| (argument & test.mask == test.value) == test.wants_equal;
                    let mut cases = own.iter().flat_map(|rule| &rule.cases);
                    let case = cases.find(|(tests, _)| tests.iter().all(holds));
                    let effect = case.map_or(Effect::Fail(libc::ENOSYS), |(_, effect)| *effect);
                    assert_eq!(outcome(&code, call, argument), finish(effect, true).k, "{call}");
                }
            }
        }
    }
}
