fn main() -> std::process::ExitCode {
    stencilfoot::run()
}
