//! The integration tests, in one binary so that they link once and share one device.

mod brdf;
mod cli;
mod corpus;
mod damage;
mod geometry;
#[path = "../../assets/generator/gltf_writer.rs"]
mod gltf_writer;
mod goldens;
mod lighting;
mod materials;
mod model;
mod pallets;
mod pictures;
mod support;
