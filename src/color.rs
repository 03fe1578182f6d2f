//! The sRGB transfer curve (IEC 61966-2-1) and hexadecimal colours.

use glam::Vec4;

pub fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Applies `curve` to red, green and blue. Alpha is never encoded.
pub fn map_rgb(color: Vec4, curve: impl Fn(f32) -> f32) -> Vec4 {
    color.truncate().map(curve).extend(color.w)
}

/// Reads `#rrggbb` or `#rrggbbaa` as values from 0 to 1, still encoded.
pub fn parse_hex(text: &str) -> Option<Vec4> {
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
    let number = u32::from_str_radix(digits, 16).ok()?;
    let rgba = match digits.len() {
        6 => number << 8 | 0xff,
        8 => number,
        _ => return None,
    };
    Some(Vec4::from(rgba.to_be_bytes().map(f32::from)) / 255.0)
}

/// `#rrggbb`, or `#rrggbbaa` if it is not opaque.
pub fn hex(encoded: Vec4) -> String {
    let [r, g, b, a] = (encoded * 255.0).round().as_u8vec4().to_array();
    if a == u8::MAX { format!("#{r:02x}{g:02x}{b:02x}") } else { format!("#{r:02x}{g:02x}{b:02x}{a:02x}") }
}
