//! The keys of an object, and checks of their values.

use serde::de::{self, Deserialize, MapAccess};

use super::{Error, Result};

/// Defines a struct with a [`Key`](crate::json::Key) for each field. `field as "key"` gives the key another name.
///
/// Only the names are derived, and the struct is filled in place. A derived struct would also take a list, and without
/// optimisation its stack frames are too large for deeply nested compounds.
#[macro_export]
macro_rules! json_object {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($field:ident $(as $key:literal)?: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Debug)]
        #[non_exhaustive]
        #[allow(missing_docs)]
        $vis struct $name {
            $(pub $field: $crate::json::Key<$type>,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::json::Key::named([$($key,)? stringify!($field)][0]),)* }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                #[serde(field_identifier)]
                #[allow(non_camel_case_types)]
                enum Field { $($(#[serde(rename = $key)])? $field,)* }

                struct Reader<'a>(&'a mut $name);

                impl<'de> serde::de::Visitor<'de> for Reader<'_> {
                    type Value = ();

                    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        f.write_str("an object")
                    }

                    fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> std::result::Result<(), A::Error> {
                        while let Some(field) = map.next_key()? {
                            match field { $(Field::$field => self.0.$field.fill(&mut map),)* }?;
                        }
                        Ok(())
                    }
                }

                let mut object = Self::default();
                deserializer.deserialize_map(Reader(&mut object))?;
                Ok(object)
            }
        }

        impl $name {
            /// Refuses a key that is in none of the groups.
            #[allow(dead_code)]
            pub fn allow_keys(&self, groups: &[&[&str]]) -> $crate::json::Result<()> {
                $(if self.$field.value.is_some() { self.$field.allow_in(groups)?; })*
                Ok(())
            }
        }
    };
}

/// A key that an object may have. Unlike `Option`, it refuses `null`, which is how JavaScript writes NaN.
#[derive(Debug)]
#[non_exhaustive]
pub struct Key<T> {
    /// As it is written.
    pub name: &'static str,
    /// `None` if the object lacks the key.
    pub value: Option<T>,
}

impl<T> Key<T> {
    /// A key that is not given.
    pub fn named(name: &'static str) -> Self {
        Self { name, value: None }
    }

    /// The value, which must be given.
    pub fn get(&self) -> Result<&T> {
        self.value.as_ref().ok_or_else(|| Error::new(format_args!("the key `{}` is missing", self.name)))
    }

    /// Converts the value, which must be given. An error gets this key as its place.
    pub fn read<'a, U, E: Into<Error>>(&'a self, read: impl FnOnce(&'a T) -> Result<U, E>) -> Result<U> {
        self.check(read(self.get()?))
    }

    /// Converts the value if it is given.
    pub fn optional<'a, U>(&'a self, read: impl FnOnce(&'a T) -> Result<U>) -> Result<Option<U>> {
        self.check(self.value.as_ref().map(read).transpose())
    }

    /// Gives an error this key as its place.
    pub fn check<U>(&self, result: Result<U, impl Into<Error>>) -> Result<U> {
        result.map_err(|error| error.into().within(self.name))
    }

    /// Gives the key a value, unless it has one.
    pub fn set(&mut self, value: T) -> Result<()> {
        match self.value.replace(value) {
            Some(_) => self.check(Err(Error::new("this key is given twice"))),
            None => Ok(()),
        }
    }

    /// Takes the next value of the object that is being read.
    #[inline(never)]
    pub fn fill<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error>
    where
        T: Deserialize<'de>,
    {
        if self.value.is_some() {
            return Err(de::Error::duplicate_field(self.name));
        }
        self.value = Some(map.next_value()?);
        Ok(())
    }

    /// Refuses an object that has both keys.
    pub fn excludes<U>(&self, other: &Key<U>) -> Result<()> {
        match self.value.is_some() && other.value.is_some() {
            true => Err(Error::new(format_args!("give `{}` or `{}`, not both", self.name, other.name))),
            false => Ok(()),
        }
    }

    /// Refuses the key unless one of the groups has it.
    pub fn allow_in(&self, groups: &[&[&str]]) -> Result<()> {
        match groups.iter().any(|group| group.contains(&self.name)) {
            true => Ok(()),
            false => {
                self.check(Err(Error::new(format!("unknown key; expected {}", groups.concat().join(", ")))))
            }
        }
    }
}

/// Converts each item. An error gets the item's index as its place.
pub fn list<'a, T, U>(items: &'a [T], mut read: impl FnMut(&'a T) -> Result<U>) -> Result<Vec<U>> {
    let read = |(index, item)| read(item).map_err(|error| error.within(&format!("[{index}]")));
    items.iter().enumerate().map(read).collect()
}

/// A list of exactly `N` items, which an error calls `what`.
pub fn array<T, U, const N: usize>(
    items: &[T],
    what: &str,
    read: impl Fn(&T) -> Result<U>,
) -> Result<[U; N]> {
    let wrong =
        |_| Error::new(format_args!("expected a list of {N} {what}, found a list of {}", items.len()));
    list(items, read)?.try_into().map_err(wrong)
}

/// A point, direction or size in `D` dimensions.
pub fn vector<const D: usize>(numbers: &impl AsRef<[f64]>) -> Result<[f64; D]> {
    numbers.as_ref().try_into().map_err(|_| match numbers.as_ref().len() {
        3 if D == 2 => Error::new("3D coordinates in a query that is 2D elsewhere"),
        count => Error::new(format_args!("expected a list of {D} numbers, found a list of {count}")),
    })
}

/// A number that is not negative.
pub fn length(&number: &f64) -> Result<f64> {
    let negative = || Error::new(format_args!("expected 0 or more, found the number {number:?}"));
    (number >= 0.0).then_some(number).ok_or_else(negative)
}

/// A whole number that fits `T`. It may be written as `2.0`.
pub fn whole<T: TryFrom<i64>>(&number: &f64) -> Result<T> {
    let kind = if T::try_from(-1).is_ok() { "" } else { " from 0" };
    let wrong =
        || format!("expected a whole number{kind} within {} bits, found {number:?}", 8 * size_of::<T>());
    T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0).ok_or_else(|| Error::new(wrong()))
}
