//! The check of IFC files, from their paths to the findings. `files` and `against` are paths, a line each, in
//! UTF-8. The answer is the number of pairs that overlap by more than `touch`.

use protocol::{Arrays, serve_queries};
use styk_io::Inputs;
use styk_io::clash::{Check, Parts};

pub fn serve(job: &Arrays) {
    let paths = |name| {
        let bytes = job.get(name).unwrap_or_default().iter().map(|&byte| byte as u8).collect();
        Vec::from_iter(String::from_utf8(bytes).expect("UTF-8").lines().map(String::from))
    };
    let mut check = Check::default();
    check.touch = job.number("touch").map(Into::into);
    serve_queries(&[(paths("files"), paths("against"))], |(files, against)| {
        let parts = Inputs::list(files, against).and_then(|inputs| Parts::read(&inputs, &[]));
        parts.and_then(|parts| check.run(parts)).expect("a valid check").failures() as f64
    });
}
