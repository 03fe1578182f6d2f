//! Renders DigitalHeaven pallets and glTF, VRM and FBX models as Unity's Built-in, URP and HDRP pipelines would.
//!
//! ```
//! use palletview::{Input, OpenOptions, Renderer, Shot, Stager};
//!
//! let mut renderer = Renderer::start();
//! let shot = Shot { size: "320x180".parse()?, profile: Some("urp".parse()?), ..Shot::default() };
//! let input = Input::one("demo".as_ref(), &OpenOptions::default())?;
//! let stage = Stager::default().stage(&input, &shot)?;
//! let picture = renderer.render(&stage.frame(&shot)?)?;
//!
//! assert_eq!(picture.dimensions(), (320, 180));
//! assert!(renderer.diagnostics(&stage).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use | As in `examples/` |
//! |---|---|---|
//! | Draw | [`Input`] or [`Contents`], a [`Shot`], [`Stager`], [`Renderer`] and [`output::save`] | `render-pallet.rs` |
//! | Move an avatar, with no GPU | [`Input::load`] and [`animate::Animator`] | `step-avatar.rs` |
//! | Compare with goldens | [`golden::Suite`] and [`golden::Runner`] | `golden-test.rs` |
//! | Find faults, with no GPU | [`check::check`] | |
//!
//! Every failure is a [`Diagnostic`], with the file, the cause and a remedy. Only [`render`], and the modules that call
//! it, need a graphics adapter. The modules that are left out of these pages serve the binary and its tests, and change
//! without notice.

pub mod animate;
#[doc(hidden)]
pub mod author;
pub mod avatar;
pub mod check;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod color;
pub mod diagnostic;
#[doc(hidden)]
pub mod environment;
pub mod golden;
#[doc(hidden)]
pub mod import;
mod limits;
pub mod math;
pub mod output;
#[doc(hidden)]
pub mod pallet;
pub mod profile;
pub mod render;
#[cfg(feature = "resonite")]
pub mod resonite;
pub mod scene;
pub mod shot;
pub mod source;
pub mod stage;
#[doc(hidden)]
pub mod texels;
mod vectors;
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod viewer;

pub use {glam, image};

pub use self::diagnostic::{Code, Diagnostic, Diagnostics, Result};
pub use self::profile::Profile;
pub use self::render::Renderer;
pub use self::shot::Shot;
pub use self::stage::{Contents, Input, OpenOptions, Stage, Stager};
