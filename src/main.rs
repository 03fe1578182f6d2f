fn main() -> std::process::ExitCode {
    // With no desktop session, Mesa's device-ordering layer prints an "error" about Wayland and carries on. Adapters
    // are ranked by `render::Gpu` in any case.
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    palletview::cli::main()
}
