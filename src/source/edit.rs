//! Changes single values in JSON text, and leaves every other byte as it is.

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Value, json};

use super::Json;
use super::json::SYNTAX;
use crate::diagnostic::{Code, Diagnostic, Result};

/// The keys that tell one patch, component or shot from another.
const IDENTITY: [&str; 5] = ["$type", "target", "name", "slot", "path"];

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// Whatever of it is missing is made.
    pub path: Vec<Step>,
    /// `None` removes the last key.
    pub value: Option<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    /// The last item of a list that is of this object's kind and about the same thing, or else this object, added to it.
    Item(Value),
    /// The same, but if there is none, the edit does nothing.
    Existing(Value),
}

impl Step {
    /// Whether the two find the same thing.
    pub fn leads_as(&self, other: &Self) -> bool {
        self.item()
            .zip(other.item())
            .map_or(self == other, |(own, other)| IDENTITY.iter().all(|key| own.get(key) == other.get(key)))
    }

    pub fn item(&self) -> Option<&Value> {
        if let Self::Item(own) | Self::Existing(own) = self { Some(own) } else { None }
    }

    /// The steps of `properties.roughness`.
    pub fn keys(dotted: &str) -> Vec<Self> {
        dotted.split('.').map(|key| Self::Key(key.to_owned())).collect()
    }
}

/// The text of a file after `edits`. `file` is its name in messages.
pub fn edited(bytes: &[u8], file: &str, edits: &[Edit]) -> Result<String> {
    let whole = Json::parse(bytes, file)?.place;
    let apply = |text: String, edit: &Edit| {
        let root = CstRootNode::parse(&text, &SYNTAX).ok()?;
        edit.apply(&root.value()?, &edit.path).map(|()| root.to_string())
    };
    let text = edits.iter().try_fold(whole.file.contents.clone(), apply).ok_or_else(|| {
        let message = "a list stands where an object should, or an object where a list should";
        Diagnostic::error(Code::BadValue, message, "correct the file in an editor").at(&whole)
    })?;
    Ok(if encoding_rs::Encoding::for_bom(bytes).is_some() { format!("\u{feff}{text}") } else { text })
}

impl Edit {
    /// The value that it replaces in `whole`. An item is taken as its step holds it.
    pub fn replaced(&self, whole: &Value) -> Option<Value> {
        let mut found = Some(whole);
        for step in &self.path {
            found = if let Step::Key(key) = step { found.and_then(|within| within.get(key)) } else { step.item() };
        }
        found.cloned()
    }

    fn apply(&self, node: &CstNode, path: &[Step]) -> Option<()> {
        match path.split_first()? {
            (Step::Key(key), rest) => {
                let object = node.as_object()?;
                let member = object.get(key);
                let inner =
                    member.as_ref().and_then(|member| member.value()).filter(|own| own.as_null_keyword().is_none());
                match (inner.filter(|_| !rest.is_empty()), member, self.built(rest)) {
                    (Some(inner), ..) => return self.apply(&inner, rest),
                    (None, Some(member), Some(value)) => member.set_value(verbatim(on_one_line(&value))),
                    (None, None, Some(value)) => add_member(object, key, &value),
                    (None, member, None) => member.into_iter().filter(|_| rest.is_empty()).for_each(|own| own.remove()),
                }
            }
            (Step::Item(like) | Step::Existing(like), rest) => {
                let list = node.as_array()?;
                let value =
                    |item: &CstNode, key| item.as_object()?.get(key)?.value()?.to_string().parse::<Value>().ok();
                let is_it = |item: &CstNode| IDENTITY.iter().all(|key| value(item, key).as_ref() == like.get(key));
                match (list.elements().into_iter().rfind(is_it), self.built(path)) {
                    (Some(item), _) => return self.apply(&item, rest),
                    (None, Some(items)) => {
                        list.ensure_multiline();
                        let last = list.elements().pop();
                        align(&list.append(verbatim(on_one_line(&items[0]))), last);
                    }
                    (None, None) => {}
                }
            }
        }
        Some(())
    }

    /// The value, inside all that `path` leads through.
    fn built(&self, path: &[Step]) -> Option<Value> {
        let wrap = |inner: Value, step: &Step| match step {
            Step::Key(key) => json!({ key: inner }),
            Step::Item(like) | Step::Existing(like) => {
                let members = [like, &inner].into_iter().filter_map(Value::as_object).flatten();
                json!([Value::from_iter(members.map(|(key, value)| (key.clone(), value.clone())))])
            }
        };
        let value = self.value.clone().filter(|_| !path.iter().any(|step| matches!(step, Step::Existing(_))))?;
        Some(path.iter().rev().fold(value, wrap))
    }
}

/// The library would spread an object that stands on one line over several.
fn add_member(object: CstObject, key: &str, value: &Value) {
    let (text, value) = (object.to_string(), on_one_line(value));
    if text.contains('\n') {
        let last = object.properties().pop().map(Into::into);
        return align(&object.append(key, verbatim(value)).into(), last);
    }
    let comma = if object.properties().last().is_some_and(|last| last.trailing_comma().is_none()) { "," } else { "" };
    object.replace_with(verbatim(format!("{}{comma} {}: {value} }}", text[..text.len() - 1].trim_end(), json!(key))));
}

/// The library indents by depth, where the file may have opened several levels on one line.
fn align(added: &CstNode, with: Option<CstNode>) {
    let blank = added.previous_sibling().and_then(|own| own.as_whitespace());
    if let Some((blank, indent)) = blank.zip(with.and_then(|own| own.indent_text())) {
        blank.set_value(indent);
    }
}

/// A number is the one kind of value that the library writes as it is given.
fn verbatim(json: String) -> CstInputValue {
    CstInputValue::Number(json)
}

/// JSON as a person writes a vector or a patch.
pub fn on_one_line(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(on_one_line)).join(", ")),
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{}: {}", json!(key), on_one_line(value)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        scalar => scalar.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(text: &str, path: Vec<Step>, value: Option<Value>) -> String {
        edited(text.as_bytes(), "f", &[Edit { path, value }]).unwrap()
    }

    #[test]
    fn only_the_key_changes() {
        let text = "\u{feff}// top\r\n{\r\n\t\"a\" : 1, // one\r\n\t\"b\": { \"c\": 2 /* two */ },\r\n}";
        let with = |key, value| set(text, Step::keys(key), value);
        assert_eq!(with("a", Some(json!([1, 2]))), text.replace(": 1,", ": [1, 2],"));
        assert_eq!(with("b.d", Some(json!("x"))), text.replace("*/ }", "*/, \"d\": \"x\" }"));
        assert_eq!(with("e.f", Some(json!(3))), text.replace("},\r\n", "},\r\n\t\"e\": { \"f\": 3 },\r\n"));
        assert_eq!(with("e.f", None), text);
        assert!(!with("b.c", None).contains("\"c\""));
        let hugged = set("{ \"a\": {\n  \"b\": 1\n} }", Step::keys("a.c"), Some(json!(2)));
        assert_eq!(hugged, "{ \"a\": {\n  \"b\": 1,\n  \"c\": 2\n} }");
        assert_eq!(set("{}", Step::keys("a"), Some(json!(1))), "{ \"a\": 1 }");
        assert!(edited(b"{ \"a\": [] }", "f", &[Edit { path: Step::keys("a.b"), value: Some(json!(1)) }]).is_err());
    }

    #[test]
    fn an_item_is_found_by_what_it_is_and_added_if_it_is_missing() {
        let text = "{ \"l\": [\n  { \"target\": \"a\", \"v\": 1 },\n  { \"target\": \"b\", \"v\": 1 }\n] }";
        let with = |target| {
            let path =
                vec![Step::Key("l".into()), Step::Item(json!({ "target": target, "v": 0 })), Step::Key("v".into())];
            set(text, path, Some(json!(2)))
        };
        assert_eq!(with("a"), text.replacen('1', "2", 1));
        assert_eq!(with("c"), text.replace("}\n]", "},\n  { \"target\": \"c\", \"v\": 2 }\n]"));
        let gone = vec![Step::Key("l".into()), Step::Existing(json!({ "target": "c" })), Step::Key("v".into())];
        assert_eq!(set(text, gone, Some(json!(2))), text);
    }
}
