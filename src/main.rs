#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::tune();
    let is_unset = |names: &[&str]| names.iter().all(|name| std::env::var_os(name).is_none());
    // With no desktop session, Mesa's device-ordering layer prints an "error" about Wayland and carries on. Adapters
    // are ranked by `render::Gpu` in any case.
    if is_unset(&["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"]) {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    // Mesa's hardware drivers find their devices only in this folder, and each takes time and memory to load.
    if cfg!(target_os = "linux")
        && is_unset(&["VK_LOADER_DRIVERS_DISABLE"])
        && !std::path::Path::new("/dev/dri").exists()
    {
        // SAFETY: as above.
        unsafe { std::env::set_var("VK_LOADER_DRIVERS_DISABLE", "radeon_icd*,intel_*,nouveau_icd*,asahi_icd*") };
    }
    palletview::cli::main()
}
