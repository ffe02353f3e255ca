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
pub use family::{Block, Family, Runs, Test};
pub use frame::{Frame, Precision};
pub use hulls::HullLanes;
pub use oriented::OrientedBox;
pub use overlap::{FEATURES, Filled, padded_volume};
pub use rounded::{SphereLanes, SweptLanes};
