//! Bounds on coordinates, and on what a small file can ask for.

use styk::MAX_COORDINATE;

use crate::Cause;

pub(crate) struct Limit {
    pub(crate) most: u64,
    what: &'static str,
}

pub(crate) const DEPTH: Limit = Limit { most: 512, what: "levels of nesting" };
pub(crate) const PARTS: Limit = Limit { most: 1_000_000, what: "parts" };
pub(crate) const NODES: Limit = Limit { most: 10_000_000, what: "nodes, counting each instance" };
pub(crate) const TRIANGLES: Limit = Limit { most: 100_000_000, what: "triangles, counting each instance" };
pub(crate) const VERTICES: Limit = Limit { most: 300_000_000, what: "vertices, counting each instance" };
pub(crate) const LOADED_BYTES: Limit =
    Limit { most: 4 << 30, what: "bytes in buffers or unpacked from a zip" };

pub(crate) const MESH_TRIANGLES: Limit =
    Limit { most: styk::MAX_TRIANGLES as u64, what: "triangles in one mesh" };

pub(crate) const LINKS: Limit = Limit { most: styk_robot::MAX_LINKS as u64, what: "links" };

/// Preparing a collider takes time in proportion to its mesh, however many share that.
pub(crate) const ROBOT_TRIANGLES: Limit =
    Limit { most: 20_000_000, what: "triangles in a robot, counting each use of a mesh" };

/// Each link that an SRDF exempts makes a pair with every other, and each pair holds both names.
pub(crate) const PAIRED_NAMES: Limit =
    Limit { most: 512 << 20, what: "bytes of names in pairs of exempt links" };

/// Each group of an SRDF may take in every other, and each chain every joint.
pub(crate) const GROUP_STEPS: Limit = Limit { most: 10_000_000, what: "steps to list the joints of groups" };

/// Includes, macros and expressions may each repeat others. Text counts by its bytes.
pub(crate) const EXPANSION: Limit =
    Limit { most: 64 << 20, what: "bytes of work to expand includes and macros" };
pub(crate) const EXPANSION_DEPTH: Limit =
    Limit { most: 256, what: "levels of elements, includes, macros and properties within each other" };
pub(crate) const EXPRESSION_TOKENS: Limit = Limit { most: 4096, what: "words and signs in one expression" };
pub(crate) const EXPRESSION_DEPTH: Limit =
    Limit { most: 32, what: "levels of nesting in an expression or a value" };

/// Joining holes to a face visits all corners for each hole.
pub(crate) const HOLE_WORK: Limit = Limit { most: 100_000_000, what: "holes times corners in one face" };

impl Limit {
    pub(crate) fn check(&self, count: u64) -> Result<(), Cause> {
        if count <= self.most { Ok(()) } else { Err(self.exceeded()) }
    }

    fn exceeded(&self) -> Cause {
        Cause::Limit { what: self.what, limit: self.most }
    }
}

/// Work in proportion to a file's size, for formats in which a few bytes can stand for many.
pub(crate) struct Budget {
    limit: Limit,
    per_byte: u64,
    spent: u64,
}

impl Budget {
    /// Arrays may be used again and again. Read once, they give at most one value a byte.
    pub(crate) fn for_values(bytes: u64) -> Self {
        Self::new(bytes, 16 << 20, 16, "decoded values for a file of its size")
    }

    /// Meshes as XML deflate to between a fifth and a thirtieth.
    pub(crate) fn for_unpacking(bytes: u64) -> Self {
        Self::new(bytes, 64 << 20, 100, "unpacked bytes for a zip of its size")
    }

    fn new(bytes: u64, free: u64, per_byte: u64, what: &'static str) -> Self {
        let mut budget = Self { limit: Limit { most: free, what }, per_byte, spent: 0 };
        budget.add_bytes(bytes);
        budget
    }

    pub(crate) fn add_bytes(&mut self, bytes: u64) {
        self.limit.most = self.limit.most.saturating_add(bytes.saturating_mul(self.per_byte));
    }

    pub(crate) fn left(&self) -> u64 {
        self.limit.most.saturating_sub(self.spent)
    }

    pub(crate) fn exceeded(&self) -> Cause {
        self.limit.exceeded()
    }

    pub(crate) fn spend(&mut self, count: usize) -> Result<(), Cause> {
        self.spent = self.spent.saturating_add(count as u64);
        self.limit.check(self.spent)
    }
}

#[inline]
fn is_in_range(x: f64) -> bool {
    x.abs() <= MAX_COORDINATE
}

#[inline]
pub(crate) fn check_point(point: [f64; 3]) -> Result<[f64; 3], Cause> {
    match point.iter().find(|&&x| !is_in_range(x)) {
        Some(&x) => Err(Cause::Coordinate(x)),
        None => Ok(point),
    }
}

#[inline]
pub(crate) fn check_points(points: &[[f64; 3]]) -> Result<(), Cause> {
    if are_in_range(points) {
        Ok(())
    } else {
        points.iter().try_for_each(|&point| check_point(point).map(drop))
    }
}

#[inline]
pub(crate) fn are_in_range(points: &[[f64; 3]]) -> bool {
    points.as_flattened().iter().fold(true, |all, &x| all & is_in_range(x))
}
