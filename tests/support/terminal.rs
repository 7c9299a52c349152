//! A real terminal: a pseudo-terminal, and an emulator that holds what it shows.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{World, eventually};

pub struct Terminal {
    pub emulator: vt100::Parser,
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

impl Terminal {
    /// Runs docket at 80 by 24.
    pub fn start(world: &World, args: &[&str]) -> Self {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let mut command = CommandBuilder::new(&world.docket_path);
        command.args(args);
        command.cwd(&world.clone);
        command.env_clear();
        command.env("TERM", "xterm-256color");
        world.variables().iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) =
            (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 16384];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                let _ = sender.send(chunk[..count].to_vec());
            }
        });
        let keys = pair.master.take_writer().unwrap();
        Self {
            emulator: vt100::Parser::new(cells(24), cells(80), 0),
            master: pair.master,
            child,
            keys,
            output,
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.emulator.set_size(cells(rows), cells(columns));
        self.master.resize(size(columns, rows)).unwrap();
        self
    }

    pub fn text(&self) -> String {
        self.emulator.screen().contents()
    }

    /// Waits until the screen has `part`.
    #[track_caller]
    pub fn shows(&mut self, part: &str) -> &mut Self {
        while !self.text().contains(part) {
            let Ok(bytes) = self.output.recv_timeout(Duration::from_secs(60)) else {
                panic!("{part:?} did not come:\n{}", self.text());
            };
            self.emulator.process(&bytes);
        }
        self
    }

    pub fn pid(&self) -> u64 {
        self.child.process_id().unwrap().into()
    }

    /// Waits for the end, checks that the terminal is as it was found, and gives the exit status.
    #[track_caller]
    pub fn ends(&mut self) -> u32 {
        eventually("docket has ended", || self.child.try_wait().unwrap().is_some());
        let status = self.child.wait().unwrap().exit_code();
        self.output.iter().for_each(|bytes| self.emulator.process(&bytes));
        let (screen, modes) = (
            self.emulator.screen(),
            format!("{:?}", self.master.get_termios().unwrap().local_flags),
        );
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert!(modes.contains("ICANON") && modes.contains("ISIG"), "{modes}");
        status
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}
