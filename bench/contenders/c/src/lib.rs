//! styk's C library without files and robots, in this workspace's profile: the same code as the contender `styk` runs.

extern crate styk_c;
