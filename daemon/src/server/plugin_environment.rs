//! The environment for plugins that send none: enough to run the user's git, and no secret.

use std::ffi::OsStr;
use std::sync::Mutex;

use docket_base::MutexExt;
use docket_proto::Environment;

const BASICS: [&str; 10] = [
    "PATH",
    "HOME",
    "USER",
    "XDG_CONFIG_HOME",
    "TMPDIR",
    "USERNAME",
    "USERPROFILE",
    "APPDATA",
    "SYSTEMROOT",
    "TEMP",
];

/// As docket's own client last had them, or else as the daemon was started.
pub struct PluginEnvironment(Mutex<Environment>);

impl PluginEnvironment {
    pub fn new() -> Self {
        Self(Mutex::new(basics(&Environment::of_this_process())))
    }

    pub fn learn_from(&self, caller: &Environment) {
        *self.0.locked() = basics(caller);
    }

    pub fn get(&self) -> Environment {
        self.0.locked().clone()
    }
}

fn basics(environment: &Environment) -> Environment {
    // Windows spells them in any case.
    let is_basic = |name: &OsStr| BASICS.iter().any(|basic| name.eq_ignore_ascii_case(basic));
    environment.iter().filter(|(name, _)| is_basic(name)).collect()
}
