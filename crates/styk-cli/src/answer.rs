//! One JSON object on one line, with its keys in the order they were put.

use serde::Serialize;

/// Has room for the answer to a distance query.
const USUAL_BYTES: usize = 384;

pub struct Answer(Vec<u8>);

impl Answer {
    pub fn new() -> Self {
        let mut text = Vec::with_capacity(USUAL_BYTES);
        text.push(b'{');
        Self(text)
    }

    pub fn put(&mut self, key: &'static str, value: impl Serialize) {
        if self.0.len() > 1 {
            self.0.push(b',');
        }
        for part in ["\"", key, "\":"] {
            self.0.extend_from_slice(part.as_bytes());
        }
        serde_json::to_writer(&mut self.0, &value).expect("numbers, text and lists of them are valid JSON");
    }

    /// Leaves the key out if there is no value.
    pub fn put_some(&mut self, key: &'static str, value: Option<impl Serialize>) {
        if let Some(value) = value {
            self.put(key, value);
        }
    }

    /// Puts a point or direction, with 0 for -0.
    pub fn put_vector<const D: usize>(&mut self, key: &'static str, vector: [f64; D]) {
        self.put(key, vector.map(|x| x + 0.0).as_slice());
    }

    /// Puts `points`, one for each of two sides that the answer lists as a pair.
    pub fn put_points(&mut self, points: [[f64; 3]; 2]) {
        self.put("points", points.map(|point| point.map(|x| x + 0.0)));
    }

    /// Puts a list of objects.
    pub fn put_list(&mut self, key: &'static str, items: impl Iterator<Item = Self>) {
        self.put(key, [(); 0]);
        self.0.pop();
        for (number, item) in items.enumerate() {
            self.0.extend((number > 0).then_some(b','));
            self.0.extend(item.0);
            self.0.push(b'}');
        }
        self.0.push(b']');
    }

    pub fn into_line(mut self) -> Vec<u8> {
        self.0.extend_from_slice(b"}\n");
        self.0
    }
}
