//! The standard bones of a humanoid: `Root` and Unity's 55.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Which way along X this side lies on a body that faces +Z.
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }
}

macro_rules! bones {
    ($($middle:ident $(< $above_middle:ident)?),*; $($left:ident $right:ident < $above:ident),*) => {
        /// Every parent comes before its children.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Bone { $($middle,)* $($left,)* $($right,)* }

        impl Bone {
            pub const ALL: [Self; 56] = [$(Self::$middle,)* $(Self::$left,)* $(Self::$right,)*];
            const NAMES: [&str; 56] = [$(stringify!($middle),)* $(stringify!($left),)* $(stringify!($right),)*];

            /// The bone above it in a skeleton that has them all.
            pub fn parent(self) -> Option<Self> {
                match self {
                    $(Self::$middle => None$(.or(Some(Self::$above_middle)))?,)*
                    $(Self::$left => Some(Self::$above), Self::$right => Some(Self::$above.on(Side::Right)),)*
                }
            }

            /// The same bone on `side`. One on the midline is itself.
            #[must_use]
            pub fn on(self, side: Side) -> Self {
                match (self, side) {
                    $((Self::$left, Side::Right) => Self::$right, (Self::$right, Side::Left) => Self::$left,)*
                    _ => self,
                }
            }
        }
    };
}

bones! {
    Root, Hips < Root, Spine < Hips, Chest < Spine, UpperChest < Chest, Neck < UpperChest, Head < Neck, Jaw < Head;
    LeftEye RightEye < Head,
    LeftUpperLeg RightUpperLeg < Hips,
    LeftLowerLeg RightLowerLeg < LeftUpperLeg,
    LeftFoot RightFoot < LeftLowerLeg,
    LeftToes RightToes < LeftFoot,
    LeftShoulder RightShoulder < UpperChest,
    LeftUpperArm RightUpperArm < LeftShoulder,
    LeftLowerArm RightLowerArm < LeftUpperArm,
    LeftHand RightHand < LeftLowerArm,
    LeftThumbProximal RightThumbProximal < LeftHand,
    LeftThumbIntermediate RightThumbIntermediate < LeftThumbProximal,
    LeftThumbDistal RightThumbDistal < LeftThumbIntermediate,
    LeftIndexProximal RightIndexProximal < LeftHand,
    LeftIndexIntermediate RightIndexIntermediate < LeftIndexProximal,
    LeftIndexDistal RightIndexDistal < LeftIndexIntermediate,
    LeftMiddleProximal RightMiddleProximal < LeftHand,
    LeftMiddleIntermediate RightMiddleIntermediate < LeftMiddleProximal,
    LeftMiddleDistal RightMiddleDistal < LeftMiddleIntermediate,
    LeftRingProximal RightRingProximal < LeftHand,
    LeftRingIntermediate RightRingIntermediate < LeftRingProximal,
    LeftRingDistal RightRingDistal < LeftRingIntermediate,
    LeftLittleProximal RightLittleProximal < LeftHand,
    LeftLittleIntermediate RightLittleIntermediate < LeftLittleProximal,
    LeftLittleDistal RightLittleDistal < LeftLittleIntermediate
}

impl Bone {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The bone with this name, in whichever letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|bone| bone.name().eq_ignore_ascii_case(name))
    }

    /// Whether it is one of the 17 without which DigitalHeaven refuses a humanoid.
    pub fn is_required(self) -> bool {
        self.is_essential() || matches!(self, Self::Chest | Self::Neck)
    }

    /// Whether it is one of the 15 without which no motion can be played.
    pub fn is_essential(self) -> bool {
        use Bone::*;
        let left = self.on(Side::Left);
        matches!(left, Hips | Spine | Head | LeftUpperArm | LeftLowerArm | LeftHand)
            || matches!(left, LeftUpperLeg | LeftLowerLeg | LeftFoot)
    }

    /// Each finger's three bones from the palm outwards, the thumb's first.
    pub fn fingers(side: Side) -> [[Self; 3]; 5] {
        let first = Self::LeftThumbProximal.on(side) as usize;
        std::array::from_fn(|finger| std::array::from_fn(|joint| Self::ALL[first + 3 * finger + joint]))
    }

    /// Each bone above it, nearest first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |bone| bone.parent())
    }
}

/// A value for some of the standard bones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PerBone<T>([Option<T>; 56]);

impl<T: Copy> Default for PerBone<T> {
    fn default() -> Self {
        Self([None; 56])
    }
}

impl<T: Copy> PerBone<T> {
    /// The bones that have a value, parents first.
    pub fn iter(&self) -> impl Iterator<Item = (Bone, T)> {
        Bone::ALL.into_iter().filter_map(|bone| Some((bone, self[bone]?)))
    }

    pub fn missing(&self, is_needed: fn(Bone) -> bool) -> Vec<&'static str> {
        Bone::ALL.into_iter().filter(|&bone| is_needed(bone) && self[bone].is_none()).map(Bone::name).collect()
    }

    /// The value of the nearest bone above `bone` that has one.
    pub fn above(&self, bone: Bone) -> Option<T> {
        bone.ancestors().find_map(|above| self[above])
    }
}

impl<T: Copy> FromIterator<(Bone, T)> for PerBone<T> {
    fn from_iter<I: IntoIterator<Item = (Bone, T)>>(values: I) -> Self {
        let mut all = Self::default();
        values.into_iter().for_each(|(bone, value)| all[bone] = Some(value));
        all
    }
}

impl<T> Index<Bone> for PerBone<T> {
    type Output = Option<T>;

    fn index(&self, bone: Bone) -> &Option<T> {
        &self.0[bone as usize]
    }
}

impl<T> IndexMut<Bone> for PerBone<T> {
    fn index_mut(&mut self, bone: Bone) -> &mut Option<T> {
        &mut self.0[bone as usize]
    }
}
