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
//! Only [`render`], and the modules that call it, need a graphics adapter. `docs/architecture.md` has the order in
//! which the modules depend on each other.

pub mod animate;
pub mod author;
pub mod avatar;
pub mod check;
pub mod cli;
pub mod color;
pub mod diagnostic;
pub mod environment;
pub mod golden;
pub mod import;
mod limits;
pub mod output;
pub mod pallet;
pub mod profile;
pub mod render;
#[cfg(feature = "resonite")]
pub mod resonite;
pub mod scene;
pub mod shot;
pub mod source;
pub mod stage;
pub mod texels;
#[cfg(feature = "viewer")]
pub mod viewer;

pub use self::diagnostic::{Code, Diagnostic, Diagnostics, Result};
pub use self::profile::Profile;
pub use self::render::Renderer;
pub use self::shot::Shot;
pub use self::stage::{Contents, Input, OpenOptions, Stage, Stager};
