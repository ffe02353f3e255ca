//! The options of `styk clash` that move parts.

use styk_io::clash::{Movement, Travel};

#[derive(clap::Args)]
#[command(next_help_heading = "Mechanisms")]
#[group(skip)]
pub struct Arguments {
    /// Move the parts that match, and find their first clash with the others; may be repeated
    #[arg(long = "move", value_name = "PATTERN", requires_all = ["travel", "axis"])]
    parts: Vec<String>,

    /// Slide them so far along the axis
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true, value_parser = Travel::slide, group = "travel", requires = "parts")]
    slide: Option<Travel>,

    /// Turn them so far about the axis, counter-clockwise when it points at you
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, group = "travel", requires = "parts")]
    turn: Option<f64>,

    /// The name of a pin, shaft or bush; or x, y, z or a direction such as 0,1,1
    #[arg(long, allow_hyphen_values = true, requires = "parts")]
    axis: Option<String>,

    /// A point of the axis of a turn, unless that is a part's
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = Movement::point, requires = "turn")]
    through: Option<[f64; 3]>,
}

impl Arguments {
    pub fn movement(&self) -> Option<Movement> {
        let (travel, axis) = (self.slide.or(self.turn.map(Travel::Turn))?, self.axis.as_deref()?);
        let mut movement = Movement::new(self.parts.iter().map(String::as_str), travel, axis.into());
        movement.through = self.through;
        Some(movement)
    }
}
