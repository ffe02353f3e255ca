//! styk as a C library. Its items have their C names, and their comments become those of `include/styk.h`.
//!
//! # Safety
//!
//! Every function has the same contract: a pointer is null, or valid for as many items as its comment says, and
//! text ends in a zero byte. Handles may hold any bits.
#![allow(unsafe_code, non_camel_case_types, clippy::missing_safety_doc)]
// Without `io`, a few shared helpers have no caller.
#![cfg_attr(not(feature = "io"), allow(dead_code))]

// Each module uses only those before it.
mod threads;

mod status;

mod handles;

mod input;

mod output;

mod pose;

mod shape;

mod answers;

mod queries;

mod field;

mod scene;

#[cfg(feature = "io")]
mod files;

#[cfg(feature = "io")]
mod clash;

#[cfg(feature = "io")]
mod robot;

#[cfg(feature = "io")]
mod checker;

#[cfg(feature = "io")]
mod robot_queries;
