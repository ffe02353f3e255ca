//! From a mesh's arrays to its field, with its tree and its inside on the clock.

use std::time::Instant;

use protocol::Arrays;
use styk::{Field, FieldLayout};

pub fn serve(job: &Arrays) {
    let layout = FieldLayout::ALL[job.number("layout").expect("a layout") as usize];
    let builder = Field::builder(job.number("tolerance").expect("a tolerance")).layout(layout);
    protocol::serve(|_| {
        let (input, start) = (super::mesh_input(job), Instant::now());
        let field = builder.build(&super::build_mesh(input).solid()).expect("a field that fits");
        let seconds = start.elapsed().as_secs_f64();
        let found = field.lookup_batch(job.rows::<3>("points").expect("points")).expect("valid points");
        let mean = found.iter().map(|lookup| lookup.value).sum::<f64>() / found.len() as f64;
        Arrays::default().with("seconds", [seconds]).with("answers", [mean])
    });
}
