//! One of several machines' parts of a suite.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::NamedShot;
use crate::stage::Input;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    index: u32,
    count: u32,
}

impl Shard {
    /// The first of any of their runs' parts that is not among them.
    pub(super) fn first_missing(given: &[Self]) -> Option<String> {
        let mut all = given.iter().flat_map(|&Self { count, .. }| (1..=count).map(move |index| Self { index, count }));
        all.find(|shard| !given.contains(shard)).map(|Self { index, count }| format!("{index}/{count}"))
    }

    /// It depends on the asset's name alone, so an asset loads on one machine and stays there as the suite grows.
    pub fn holds(self, shot: &NamedShot) -> bool {
        let name = shot.input.as_ref().map_or_else(|_| shot.asset.clone(), Input::picture_name);
        // A CRC is linear, so names that differ in a digit would share its low bits.
        let mixed = crc32fast::hash(name.as_bytes()).wrapping_mul(0x9e37_79b1);
        (u64::from(mixed) * u64::from(self.count)) >> 32 == u64::from(self.index - 1)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(index, count): (&str, &str)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or("write I/N, with I from 1 to N")
    }
}
