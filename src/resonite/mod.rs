//! Pushes an avatar into a running Resonite session over ResoniteLink, and updates it in place.
//!
//! An [`Avatar`] becomes a [`Plan`] with no session involved. [`push`] compares that with the world and writes it.

mod avatar;
mod batch;
mod discovery;
mod link;
mod member;
mod plan;
mod push;
mod settings;
mod world;

pub use self::avatar::{Avatar, find_avatar, list_avatars};
pub use self::discovery::Discovery;
pub use self::link::Link;
pub use self::plan::Plan;
pub use self::push::{Outcome, PushOptions, Pushed, Step, push};
pub use self::settings::{Forced, LitMaterial};
pub use self::world::{World, WorldComponent};
