//! `conventions.reset`

use std::collections::BTreeMap;

use docket_core::job::Job;
use docket_proto::conventions::{Reset, ResetParams};
use docket_proto::{Error, Result, project_root};

use super::instructions::{self, Removal};
use super::store::{self, FOLDER, Store};
use crate::settings::InstructionFile;

pub fn reset(job: &Job, params: &ResetParams) -> Result<Reset> {
    let root = project_root(&params.root)?;
    let store = Store::existing(job, &root)?;
    let (mut removed, mut edited, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for file in InstructionFile::ALL {
        match instructions::remove_block(&root, file) {
            Ok(Removal::Nothing) => {}
            Ok(Removal::Block) => edited.push(file.name().into()),
            Ok(Removal::File) => removed.push(file.name().into()),
            Err(error) => problems.push(error),
        }
    }
    problems.extend(instructions::put_rules(&root, &BTreeMap::new(), &mut removed).err());
    if let Some(Store { folder, .. }) = &store {
        std::fs::remove_dir_all(folder).map_err(|cause| Error::io("delete", folder, &cause))?;
        removed.push(FOLDER.into());
    }
    let warnings = problems.iter().map(store::warning).collect();
    Ok(Reset::builder().removed(removed).edited(edited).warnings(warnings).build())
}
