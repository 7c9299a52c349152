//! Asks before anything is sent to a language model.

use docket_proto::{Error, ErrorCode, Method, ModelRequest, Result};

use crate::{connection, terminal};

/// Puts the daemon's question to the user, if it has one and there is someone to ask. After a yes,
/// `model` in the parameters has the consent.
pub fn call_with_consent<M: Method + Clone>(
    params: &mut M,
    model: fn(&mut M) -> Option<&mut ModelRequest>,
) -> Result<M::Answer> {
    match connection::call(params.clone()) {
        Err(error) if error.code == ErrorCode::ConsentNeeded && terminal::can_ask() => {
            terminal::note(&error.message);
            if !terminal::confirm("Send it?") {
                let hint = "Leave out `--model` to work offline.";
                return Err(Error::new(error.code, "nothing was sent", hint));
            }
            model(params).into_iter().for_each(|model| model.consent = true);
            connection::call(params.clone())
        }
        outcome => outcome,
    }
}
