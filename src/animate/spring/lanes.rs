//! Four vectors at once, so that one instruction serves four chains.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use glam::{Affine3A, BVec4A, Mat3A, Mat4, Vec3A, Vec4};

/// The four x, the four y and the four z.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lanes([Vec4; 3]);

impl Lanes {
    #[inline(always)]
    pub fn of(vector: impl Fn(usize) -> Vec3A) -> Self {
        let row = |lane| vector(lane).extend(0.0);
        let across = Mat4::from_cols(row(0), row(1), row(2), row(3)).transpose();
        Self([across.x_axis, across.y_axis, across.z_axis])
    }

    #[inline(always)]
    pub fn each(self) -> [Vec3A; 4] {
        let Self([x, y, z]) = self;
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(x, y, z, z).transpose();
        [x_axis, y_axis, z_axis, w_axis].map(Vec3A::from_vec4)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Vec4 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (Self([x, y, z]), Self([u, v, w])) = (self, other);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    #[inline(always)]
    pub fn length(self) -> Vec4 {
        self.dot(self).sqrt()
    }

    /// In each lane, this if `mask` is set there and else `other`.
    #[inline(always)]
    pub fn or(self, mask: BVec4A, other: Self) -> Self {
        Self(from_fn(|axis| Vec4::select(mask, self.0[axis], other.0[axis])))
    }

    #[inline(always)]
    pub fn is_finite(self) -> BVec4A {
        self.0[0].is_finite_mask() & self.0[1].is_finite_mask() & self.0[2].is_finite_mask()
    }
}

/// Which of four lengths can be divided by.
#[inline(always)]
pub fn is_usable(length: Vec4) -> BVec4A {
    length.cmpge(Vec4::splat(f32::MIN_POSITIVE)) & length.cmplt(Vec4::INFINITY)
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(from_fn(|axis| self.0[axis] + other.0[axis]))
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|axis| self.0[axis] - other.0[axis]))
    }
}

impl Mul<Vec4> for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scales: Vec4) -> Self {
        Self(from_fn(|axis| self.0[axis] * scales))
    }
}

/// Four transforms.
#[derive(Clone, Copy)]
pub struct Frames {
    pub axes: [Lanes; 3],
    pub origin: Lanes,
}

impl Frames {
    #[inline(always)]
    pub fn of(all: [&Affine3A; 4]) -> Self {
        let axes = from_fn(|axis| Lanes::of(|lane| all[lane].matrix3.col(axis)));
        Self { axes, origin: Lanes::of(|lane| all[lane].translation) }
    }

    #[inline(always)]
    pub fn matrices(&self) -> [Mat3A; 4] {
        let (x, y, z) = (self.axes[0].each(), self.axes[1].each(), self.axes[2].each());
        from_fn(|lane| Mat3A::from_cols(x[lane], y[lane], z[lane]))
    }

    #[inline(always)]
    pub fn transform_vector(&self, Lanes([x, y, z]): Lanes) -> Lanes {
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * z
    }
}
