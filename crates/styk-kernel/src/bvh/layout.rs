//! The kinds of tree.

use std::fmt;

use crate::choice;

choice! {
    /// The shape that bounds each node of a tree.
    Volume {
        /// An oriented box.
        #[default]
        Obb = "obb",
        /// A box along the mesh's own axes.
        Aabb = "aabb",
        /// A ball.
        Sphere = "sphere",
        /// An aligned box with its corners cut off.
        Dop14 = "dop14",
        /// An aligned box with its edges cut off.
        Dop18 = "dop18",
        /// An aligned box with its corners and edges cut off.
        Dop26 = "dop26",
        /// A rectangle, segment or point, swept by a ball.
        Ssv = "ssv",
        /// The convex hull.
        Hull = "hull",
    }
}

choice! {
    /// The most children of a node.
    Arity {
        /// Eight.
        #[default]
        Eight = "8",
        /// Four.
        Four = "4",
        /// Two.
        Two = "2",
    }
}

choice! {
    /// How triangles are grouped.
    Build {
        /// Splits for the least summed area of the children, each weighted by its triangles.
        #[default]
        TopDown = "top-down",
        /// Splits for the least area of the larger child.
        LargestChild = "largest-child",
        /// Splits in halves, across the longest side.
        Median = "median",
        /// Merges near neighbours.
        BottomUp = "bottom-up",
    }
}

impl Arity {
    /// The arity as a number.
    pub const fn children(self) -> usize {
        8 >> self as usize
    }
}

/// A kind of tree. It changes what queries and updates cost, never what they answer.
///
/// A volume serves queries between two meshes that both have it. Other queries use oriented boxes
/// on the same nodes, which are fitted on first need.
///
/// ```
/// use styk::{Arity, Layout, Mesh, Volume};
///
/// let layout = Layout::new().volume(Volume::Dop18).arity(Arity::Four);
/// let mesh = Mesh::with_layout(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]], layout)?;
/// assert_eq!(mesh.layout().to_string(), "dop18 4 top-down");
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Layout {
    /// The shape that bounds each node.
    pub volume: Volume,
    /// The most children of a node.
    pub arity: Arity,
    /// How triangles are grouped.
    pub build: Build,
}

impl Layout {
    /// The default: oriented boxes, eight to a node, built top-down.
    pub fn new() -> Self {
        Self::default()
    }

    /// With another volume.
    pub const fn volume(self, volume: Volume) -> Self {
        Self { volume, ..self }
    }

    /// With another arity.
    pub const fn arity(self, arity: Arity) -> Self {
        Self { arity, ..self }
    }

    /// With another build.
    pub const fn build(self, build: Build) -> Self {
        Self { build, ..self }
    }

    /// Every layout, the default first.
    pub fn all() -> impl Iterator<Item = Self> {
        Volume::ALL.iter().flat_map(|&volume| {
            let builds = move |&arity| Build::ALL.iter().map(move |&build| Self { volume, arity, build });
            Arity::ALL.iter().flat_map(builds)
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.volume.name(), self.arity.name(), self.build.name())
    }
}
