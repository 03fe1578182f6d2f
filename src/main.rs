fn main() -> std::process::ExitCode {
    palletview::cli::main()
}
