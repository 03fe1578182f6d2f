//! Runs an avatar as a game would, with no GPU: `cargo run --example step-avatar -- [AVATAR]`.

use std::path::PathBuf;

use palletview::animate::{Animator, Look, Motion, Surroundings};
use palletview::glam::{Affine3A, Vec3};
use palletview::scene::Bone;
use palletview::{Input, OpenOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).map_or("demo:avatar".into(), PathBuf::from);
    let scene = Input::one(&path, &OpenOptions::default())?.load()?.scene;
    let head = scene.bone(Bone::Head).ok_or("this is not a humanoid")?;
    let mut animator = Animator::new(&scene, Motion::named(&scene, "walk")?, 0)?;

    for frame in 1..=120 {
        let world_from_root = Affine3A::from_translation(Vec3::Z * frame as f32 / 60.0);
        animator.advance(1.0 / 60.0, Surroundings { world_from_root, look: Look::At(Vec3::new(1.0, 1.0, 5.0)) });
        if frame % 30 == 0 {
            println!(
                "{:.1} s: the head is at {:.3}",
                animator.time_s(),
                animator.pose().world_from_node[head].translation
            );
        }
    }
    for (joint, tail) in animator.spring_tails() {
        println!("{} ends at {tail:.3}", scene.nodes[joint].name);
    }
    Ok(())
}
