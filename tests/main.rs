//! The two real binaries over a real socket, with real git repositories and a mock GitHub.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod support;

mod access;
mod action;
mod audit;
mod background;
mod browser;
mod conventions;
mod corpus;
mod daemon;
mod decisions;
mod demo;
mod drift;
mod editors;
mod faults;
mod field;
mod formats;
mod gates;
mod hooks;
mod identity;
mod learn;
mod ledger;
mod list;
mod lsp;
mod mcp;
mod model;
mod narrow_writes;
mod offline_list;
mod publish;
mod pull_check;
mod real_world;
mod reliability;
mod report;
mod repos;
mod shipping;
mod skills;
mod snapshots;
mod socket;
mod sources;
mod subscriptions;
mod sync;
mod synthesis;
mod tracking;
mod triage_screen;
mod verdicts;
mod waiting;
