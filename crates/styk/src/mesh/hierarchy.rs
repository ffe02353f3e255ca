//! A tree of any kind of volume.

use std::ops::ControlFlow;

use super::MeshPair;
use super::walk::{PairQuery, walk};
use crate::bvh::volume::{AlignedLanes, BoxLanes, DopLanes, HullLanes, SphereLanes, SweptLanes};
use crate::bvh::{Extent, Layout, Topology, Traversal, Tree, Volume};

macro_rules! hierarchies {
    ($($volume:ident: $lanes:ty,)*) => {
        #[derive(Clone)]
        pub(super) enum Hierarchy {
            $($volume(Tree<$lanes>),)*
        }

        impl Hierarchy {
            pub fn unfitted(topology: &Topology, layout: Layout, extent: Extent) -> Self {
                match layout.volume {
                    $(Volume::$volume => Self::$volume(Tree::unfitted(topology, layout.arity, extent)),)*
                    _ => unreachable!("every volume has a hierarchy"),
                }
            }
        }

        impl MeshPair<'_> {
            /// Searches the meshes' own trees if they have the same volume, and oriented boxes if not.
            #[inline]
            pub(super) fn search<T: Traversal>(&self, query: &mut impl PairQuery) -> ControlFlow<()> {
                let [a, b] = self.surfaces;
                match (&a.hierarchy, &b.hierarchy) {
                    $((Hierarchy::$volume(a), Hierarchy::$volume(b)) => walk::<T, _, _>(self, [a, b], query),)*
                    _ => walk::<T, _, _>(self, [a.tree(), b.tree()], query),
                }
            }
        }

        /// Evaluates an expression on the tree in a [`Hierarchy`].
        macro_rules! with_tree {
            ($hierarchy:expr, $tree:ident => $body:expr) => {
                match $hierarchy {
                    $(Hierarchy::$volume($tree) => $body,)*
                }
            };
        }
        pub(super) use with_tree;
    };
}

hierarchies! {
    Obb: BoxLanes,
    Aabb: AlignedLanes,
    Sphere: SphereLanes,
    Dop14: DopLanes<7>,
    Dop18: DopLanes<9>,
    Dop26: DopLanes<13>,
    Ssv: SweptLanes,
    Hull: HullLanes,
}
