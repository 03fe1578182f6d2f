//! An item is one joint of the spring rig in one step, with its world matrix.

use divan::Bencher;
use divan::counter::ItemsCount;
use palletview::animate::{Animator, TICK_S};

use crate::spring_rig::{CHAINS, JOINTS, animator, sway};

const STEPS: usize = 3000;

fn run(bencher: Bencher<'_, '_>, step_s: f64, after_step: fn(&Animator)) {
    let mut animator = animator();
    bencher.counter(ItemsCount::new(STEPS * CHAINS * JOINTS)).bench_local(|| {
        for _ in 0..STEPS {
            sway(&mut animator, step_s);
            after_step(&animator);
        }
    });
}

#[divan::bench(sample_count = 15)]
fn joint_step(bencher: Bencher<'_, '_>) {
    run(bencher, TICK_S, |_| {});
}

/// A frame at 60 Hz: its ticks, and then the pose that is blended from them.
#[divan::bench(sample_count = 15)]
fn joint_frame(bencher: Bencher<'_, '_>) {
    run(bencher, 1.0 / 60.0, |animator| _ = divan::black_box(animator.pose()));
}
