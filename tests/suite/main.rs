//! The integration tests, in one binary so that they link once and share one device.

mod authoring;
mod brdf;
mod check;
mod cli;
mod collisions;
mod corpus;
mod crowds;
mod damage;
mod eyes;
mod faces;
mod fbx;
mod finishes;
mod geometry;
#[path = "../../assets/generator/gltf_writer.rs"]
mod gltf_writer;
mod goldens;
mod humanoid;
mod interruptions;
mod lighting;
mod maps;
mod materials;
mod model;
mod mutations;
mod overrides;
mod pallets;
mod patches;
mod pictures;
mod place;
#[cfg(feature = "resonite")]
mod resonite;
mod rigs;
mod scrambles;
mod sequences;
mod shadows;
mod skins;
mod springs;
mod support;
mod surfaces;
mod toon;
#[cfg(feature = "viewer")]
mod viewer;
mod water;
mod workspaces;
