//! The integration tests, in one binary so that they link once and share one device.

mod authoring;
mod brdf;
mod check;
mod cli;
mod corpus;
mod damage;
mod fbx;
mod geometry;
#[path = "../../assets/generator/gltf_writer.rs"]
mod gltf_writer;
mod goldens;
mod lighting;
mod materials;
mod model;
mod overrides;
mod pallets;
mod patches;
mod pictures;
mod support;
mod surfaces;
mod workspaces;
