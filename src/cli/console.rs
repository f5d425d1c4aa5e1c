//! What the terminal, or the lack of one, asks of the program.

use crate::files;

/// The program still ends by the signal, so that a shell's loop stops too.
#[cfg(unix)]
pub fn tidy_when_interrupted() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // What `nohup` ignores stays ignored.
    let is_heeded = |&signal: &i32| {
        // SAFETY: with no new action this only reads the current one, and zeros are a valid `sigaction`.
        unsafe {
            let mut current: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_DFL
        }
    };
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM].into_iter().filter(is_heeded))
    else {
        return;
    };
    std::thread::spawn(move || {
        let signal = signals.forever().next()?;
        files::abandon_all();
        signal_hook::low_level::emulate_default_handler(signal).ok()
    });
}

#[cfg(windows)]
pub fn tidy_when_interrupted() {
    /// False passes the event on to the handler that ends the program.
    extern "system" fn tidy(_event: u32) -> windows_sys::core::BOOL {
        files::abandon_all();
        0
    }
    // SAFETY: the handler is a function, so it lives as long as the program.
    unsafe { windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(tidy), 1) };
}

/// Whether a terminal will show what is printed.
#[cfg(all(windows, feature = "editor"))]
fn is_in_terminal() -> bool {
    // SAFETY: the list has room for as many ids as are asked for.
    unsafe { windows_sys::Win32::System::Console::GetConsoleProcessList([0; 2].as_mut_ptr(), 2) > 1 }
}

/// On Windows this is a console program, or `cmd` would not wait for a command's status. The manifest asks for no console
/// when it is started from the desktop, and a Windows too old to heed that makes one, which is closed here.
#[cfg(feature = "editor")]
pub fn close_own_console() {
    #[cfg(windows)]
    if !is_in_terminal() {
        // SAFETY: it has no conditions. The standard library drops what is then written to the console.
        unsafe { windows_sys::Win32::System::Console::FreeConsole() };
    }
}

/// Ends the editor with an error, where the user can read it.
#[cfg(feature = "editor")]
pub fn give_up(error: crate::Error) -> ! {
    super::output::note(format_args!("error: {error}"));
    #[cfg(windows)]
    if !is_in_terminal() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Stencilfoot");
        dialog.set_description(error.to_string()).show();
    }
    std::process::exit(2)
}
