//! What the process does when it is interrupted.

use super::tell;
use crate::output::Unfinished;

/// From now on Ctrl-C, or a request to stop, leaves no half-written file.
pub fn stop_cleanly() {
    // A signal that the parent has chosen to ignore stays ignored.
    _ = ctrlc::try_set_handler(|| {
        Unfinished::abandon_all(|| {
            tell("interrupted: finished files are kept, and unfinished ones removed");
            die();
        });
    });
    // A write past the user's quota of file size then fails as one to a full disk does.
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no code.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

fn die() {
    // A shell breaks off a loop only if its child died of the signal.
    #[cfg(unix)]
    // SAFETY: the default action installs no code, and ends the process.
    unsafe {
        libc::signal(libc::SIGINT, libc::SIG_DFL);
        libc::raise(libc::SIGINT);
    }
    std::process::exit(130);
}
