//! The size of a mesh, for `styk info` and the `info` query.

use crate::answer::Answer;

#[derive(Clone, Copy)]
pub struct Measures {
    pub triangles: usize,
    pub min: [f64; 3],
    pub max: [f64; 3],
    pub area: f64,
    pub closed: bool,
    /// `None` unless the mesh is closed.
    pub volume: Option<f64>,
}

impl Measures {
    pub const NOTHING: Self = Self {
        triangles: 0,
        min: [f64::INFINITY; 3],
        max: [f64::NEG_INFINITY; 3],
        area: 0.0,
        closed: true,
        volume: None,
    };

    /// Vertices that no triangle uses do not count.
    pub fn of(vertices: &[[f64; 3]], triangles: &[[u32; 3]], volume: Option<f64>) -> Self {
        let each =
            triangles.iter().map(|triangle| Self::of_triangle(triangle.map(|at| vertices[at as usize])));
        Self { closed: volume.is_some(), volume, ..each.fold(Self::NOTHING, Self::with) }
    }

    fn of_triangle([a, b, c]: [[f64; 3]; 3]) -> Self {
        let shadow = |[x, y]: [usize; 2]| (b[x] - a[x]) * (c[y] - a[y]) - (b[y] - a[y]) * (c[x] - a[x]);
        let [x, y, z] = [[1, 2], [2, 0], [0, 1]].map(shadow);
        Self {
            triangles: 1,
            min: [0, 1, 2].map(|axis| a[axis].min(b[axis]).min(c[axis])),
            max: [0, 1, 2].map(|axis| a[axis].max(b[axis]).max(c[axis])),
            area: (x * x + y * y + z * z).sqrt() / 2.0,
            closed: false,
            volume: None,
        }
    }

    /// Volumes do not add up, since the two may overlap.
    pub fn with(self, other: Self) -> Self {
        Self {
            triangles: self.triangles + other.triangles,
            min: [0, 1, 2].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1, 2].map(|axis| self.max[axis].max(other.max[axis])),
            area: self.area + other.area,
            closed: self.closed && other.closed,
            volume: None,
        }
    }

    pub fn put(&self, answer: &mut Answer) {
        answer.put("triangles", self.triangles);
        answer.put_vector("min", self.min);
        answer.put_vector("max", self.max);
        answer.put("area", self.area);
        answer.put("closed", self.closed);
        answer.put("volume", self.volume);
    }
}
