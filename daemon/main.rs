fn main() -> std::process::ExitCode {
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [flag, folder] if flag == docket_client::bridge::MCP_FLAG => {
            docket_mcp::main(folder.into())
        }
        _ => docket_daemon::main(docket_daemon::sources()),
    }
}
