//! What the targets in `fuzz/` call. Paths start from the working folder, and an error is its message.

use clap::Parser;
use styk_io::scene::Files;

use crate::Arguments;
use crate::commands::Command;

/// The output of `styk query` for one line, as `Err` if it reports an error.
pub fn answer_line(text: &[u8]) -> Result<Vec<u8>, Vec<u8>> {
    crate::queries::answer_line(1, text, &Files::new(""))
}

/// Runs a command line without the program's name. Commands whose arguments may rightly ask for minutes of
/// work are only parsed.
pub fn run<'a>(words: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let arguments = Arguments::try_parse_from(["styk"].into_iter().chain(words));
    match arguments.map_err(|error| error.kind().to_string())?.command {
        Command::Field(_) | Command::Tune(_) | Command::Query(_) => Ok(()),
        command => command.run().map(drop).map_err(|error| error.to_string()),
    }
}
