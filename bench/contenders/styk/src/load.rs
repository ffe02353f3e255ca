//! A mesh file's arrays. The answer is the count of vertices plus the volume.

use std::time::Instant;

use protocol::Arrays;

pub fn serve(job: &Arrays) {
    let path = crate::robot::text(job, "file");
    protocol::serve(|_| {
        let start = Instant::now();
        let mesh = styk_io::read_mesh(&path).expect("a valid file");
        let seconds = start.elapsed().as_secs_f64();
        let volume = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize]);
            [[0, 1, 2], [1, 2, 0], [2, 0, 1]].map(|[x, y, z]| a[x] * (b[y] * c[z] - b[z] * c[y]) / 6.0)
        };
        let answer = mesh.vertices.len() as f64 + mesh.triangles.iter().flat_map(volume).sum::<f64>();
        Arrays::default().with("seconds", [seconds]).with("answers", [answer])
    });
}
