//! The bounding volumes of trees, eight at a time. They only cull; doubles and exact predicates decide.

mod aligned;
mod boxes;
mod dop;
mod family;
mod fit;
mod frame;
mod hulls;
mod oriented;
mod overlap;
mod rounded;

pub use aligned::AlignedLanes;
pub use boxes::{BoxLanes, Boxes, Cuboid};
pub use dop::{DopLanes, dop_directions};
use family::Runs;
pub use family::{Block, Family, Test};
pub use frame::{Frame, Precision};
pub use hulls::HullLanes;
pub use oriented::OrientedBox;
pub use overlap::FEATURES;
pub(super) use overlap::{Filled, padded_volume};
pub use rounded::{SphereLanes, SweptLanes};
