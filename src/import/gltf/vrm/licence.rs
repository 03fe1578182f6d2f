//! A VRM's `meta`.

use serde_json::Value;

use crate::scene::Licence;

/// Keeps every term as it is written, since a paraphrase could change its meaning.
pub fn read(meta: &Value) -> Licence {
    let texts = |value: &Value| -> Vec<String> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let spelled = items.iter().filter(|item| !item.is_null());
        let spelled = spelled.map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned));
        spelled.filter(|text| !text.is_empty()).collect()
    };
    let members = meta.as_object().into_iter().flatten();
    let terms =
        members.filter(|(key, _)| !["texture", "thumbnailImage", "extensions", "extras"].contains(&key.as_str()));
    Licence {
        authors: [texts(&meta["authors"]), texts(&meta["author"])].concat(),
        terms: terms
            .map(|(key, value)| (key.clone(), texts(value).join(", ")))
            .filter(|(_, value)| !value.is_empty())
            .collect(),
    }
}
