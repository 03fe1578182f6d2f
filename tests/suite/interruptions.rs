//! A run that cannot finish says why, and leaves no half-written file.

use std::process::Stdio;

use palletview::render::Gpu;
use palletview::{Code, Renderer};

use crate::model::{Model, matte};
use crate::support::{Folder, shot, stage};

#[test]
fn a_lost_device_is_an_error() {
    let (folder, shot, gpu) = (Model::of_quad(|_| matte()).saved(), shot("--size 8x8"), Gpu::open().unwrap());
    let (stage, mut renderer) = (stage(&folder.path("model.glb"), &shot), Renderer::on(gpu.clone()));
    renderer.render(&stage.frame(&shot).unwrap()).unwrap();
    gpu.device.destroy();
    let error = renderer.render(&stage.frame(&shot).unwrap()).unwrap_err();
    assert_eq!(error.code, Code::Graphics, "{error}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in ["info demo:map --json", "completions zsh"] {
        let folder = Folder::new();
        let mut child = folder.command(arguments, None).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    use super::*;

    fn files_in(folder: &Folder) -> Vec<String> {
        let files = glob::glob(&format!("{}/**/*", folder.path("").display())).unwrap().flatten();
        files.filter(|path| path.is_file()).map(|path| path.file_name().unwrap().display().to_string()).collect()
    }

    #[test]
    fn a_full_disk_leaves_the_old_picture_and_no_part_of_a_pallet() {
        let folder = Model::of_quad(|_| matte()).saved();
        folder.write("out.png", "old");
        for arguments in ["render demo -o out.png", "import model.glb -o pallet"] {
            let mut command = folder.command(arguments, [("MESA_SHADER_CACHE_DISABLE", "true")]);
            let room = libc::rlimit { rlim_cur: 300, rlim_max: 300 };
            // SAFETY: `setrlimit` is safe to call between fork and exec.
            unsafe { command.pre_exec(move || Ok(_ = libc::setrlimit(libc::RLIMIT_FSIZE, &room))) };
            let output = command.output().unwrap();
            assert_eq!(output.status.code(), Some(2), "{output:?}");
            assert!(String::from_utf8_lossy(&output.stderr).contains("the disk has room"));
        }
        assert_eq!(files_in(&folder), ["model.glb", "out.png"]);
        assert_eq!(fs::read(folder.path("out.png")).unwrap(), b"old");
    }

    #[test]
    fn ctrl_c_in_the_middle_of_a_write_leaves_nothing() {
        let folder = Folder::new();
        let mut command =
            folder.command("render demo:materials/wood.dh-mat --size 600x600 --frames 8 -o out.gif", None);
        // SAFETY: `signal` is safe to call between fork and exec. The test itself may have been told to ignore these.
        unsafe {
            command.pre_exec(|| {
                Ok([libc::SIGINT, libc::SIGHUP].iter().for_each(|&own| _ = libc::signal(own, libc::SIG_DFL)))
            })
        };
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        while files_in(&folder).is_empty() {
            assert!(child.try_wait().unwrap().is_none(), "it ended early");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(child.id().cast_signed(), libc::SIGINT) };
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(libc::SIGINT));
        assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"));
        assert_eq!(files_in(&folder), [""; 0]);
    }
}
