//! The `juror` command.

fn main() -> std::process::ExitCode {
    cfg_select! {
        all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => { juror::main() }
        _ => { compile_error!("juror needs Linux on x86-64 or ARM64; elsewhere, use it in WSL 2, a virtual machine or a container") }
    }
}
