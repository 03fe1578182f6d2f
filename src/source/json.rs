//! JSON with comments, as a tree in which every value remembers where it was written.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use crate::diagnostic::{Code, Diagnostic, Place, Result, Text};
use crate::limits;

pub(super) const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    // Read, so that the one value can be reported and the rest of the file kept.
    allow_non_finite_numbers: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Debug)]
pub struct Json {
    pub value: JsonValue,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum JsonValue {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<Member>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: String,
    pub key_place: Place,
    pub value: Json,
}

impl Json {
    /// Parses a whole file. `file` is its name in messages.
    pub fn parse(bytes: &[u8], file: &str) -> Result<Self> {
        limits::with_deep_stack(|| Self::parse_here(bytes, file))
    }

    fn parse_here(bytes: &[u8], file: &str) -> Result<Self> {
        limits::DEFINITION_BYTES.check(bytes.len() as u64).map_err(|error| error.in_file(file))?;
        // Before any is parsed: each takes fifty times the room of its shortest spelling.
        let values = bytes.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        limits::DEFINITION_VALUES.check(values as u64).map_err(|error| error.in_file(file))?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let file = Arc::new(Text { name: file.to_owned(), contents: text.into_owned() });
        let (text, mut cursor) = (&file.contents, Cursor(Place { file: file.clone(), offset: 0, line: 1, column: 1 }));
        if malformed {
            let place = cursor.advance(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
            return Err(Diagnostic::error(Code::Syntax, "the text is not UTF-8", "save the file as UTF-8").at(&place));
        }
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &SYNTAX).map_err(|error| {
            let remedy = "correct the JSON here; comments and trailing commas are allowed, and `\\` is written `\\\\`";
            Diagnostic::error(Code::Syntax, error.kind().to_string(), remedy).at(&cursor.advance(error.range().start))
        })?;
        let empty = || Diagnostic::error(Code::Syntax, "the file is empty", "write at least `{}`").in_file(&file.name);
        cursor.convert(parsed.value.ok_or_else(empty)?)
    }

    /// An object's members. Any other value has none.
    pub fn members(&self) -> &[Member] {
        if let JsonValue::Object(members) = &self.value { members } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let JsonValue::Text(text) = &self.value { Some(text) } else { None }
    }

    /// A list's items. Any other value has none.
    pub fn items(&self) -> &[Json] {
        if let JsonValue::List(items) = &self.value { items } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.members().iter().find(|member| member.key == key).map(|member| &member.value)
    }

    /// Takes a member out of an object.
    pub fn remove(&mut self, key: &str) -> Option<Json> {
        let JsonValue::Object(members) = &mut self.value else { return None };
        Some(members.remove(members.iter().position(|member| member.key == key)?).value)
    }

    /// Lays `child` over this value. Objects merge key by key, with the child's keys last; `null` removes a key; the
    /// lists under the keys in `appended` join; anything else is replaced.
    pub fn merge(&mut self, child: Json, appended: &[&str]) {
        self.place = child.place;
        let (members, newer) = match (&mut self.value, child.value) {
            (JsonValue::Object(members), JsonValue::Object(newer)) => (members, newer),
            (own, newer) => return *own = newer,
        };
        let replaced: HashSet<_> = newer.iter().map(|member| member.key.clone()).collect();
        let older = members.extract_if(.., |member| replaced.contains(&member.key));
        let mut older: HashMap<_, _> = older.map(|member| (member.key, member.value)).collect();
        for mut member in newer {
            match (older.remove(&member.key), &mut member.value.value) {
                (_, JsonValue::Null) => continue,
                (Some(Json { value: JsonValue::List(first), .. }), JsonValue::List(then))
                    if appended.contains(&&*member.key) =>
                {
                    then.splice(..0, first);
                }
                (Some(mut old), _) => {
                    old.merge(member.value, &[]);
                    member.value = old;
                }
                (None, _) => {}
            }
            members.push(member);
        }
    }

    /// Sets a member of an object, in place of any with the same key.
    pub fn set(&mut self, member: Member) {
        self.remove(&member.key);
        if let JsonValue::Object(members) = &mut self.value {
            members.push(member);
        }
    }
}

/// Turns byte offsets, met in rising order, into lines and columns in one pass over the text.
struct Cursor(Place);

impl Cursor {
    fn advance(&mut self, offset: usize) -> Place {
        let Self(place) = self;
        for character in place.file.contents.get(place.offset..offset).unwrap_or_default().chars() {
            (place.line, place.column) =
                if character == '\n' { (place.line + 1, 1) } else { (place.line, place.column + 1) };
        }
        place.offset = offset;
        place.clone()
    }

    fn convert(&mut self, value: ast::Value<'_>) -> Result<Json> {
        let place = self.advance(value.start());
        let value = match value {
            ast::Value::NullKeyword(_) => JsonValue::Null,
            ast::Value::BooleanLit(literal) => JsonValue::Bool(literal.value),
            ast::Value::NumberLit(literal) => JsonValue::Number(literal.value.parse().unwrap_or(f64::NAN)),
            ast::Value::StringLit(literal) => JsonValue::Text(literal.value.into_owned()),
            ast::Value::Array(list) => {
                JsonValue::List(list.elements.into_iter().map(|item| self.convert(item)).collect::<Result<_>>()?)
            }
            ast::Value::Object(object) => JsonValue::Object(self.convert_members(object)?),
        };
        Ok(Json { value, place })
    }

    fn convert_members(&mut self, object: ast::Object<'_>) -> Result<Vec<Member>> {
        let (mut members, mut lines) = (Vec::new(), HashMap::new());
        for property in object.properties {
            let key_place = self.advance(property.start());
            let key = property.name.into_string();
            if let Some(first) = lines.insert(key.clone(), key_place.line) {
                let message = format!("`{key}` is written twice, first on line {first}");
                return Err(Diagnostic::error(Code::Syntax, message, "remove one of the two").at(&key_place));
            }
            members.push(Member { key, key_place, value: self.convert(property.value)? });
        }
        Ok(members)
    }
}
