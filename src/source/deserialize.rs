//! Reads serde types from a [`Json`] tree, placing each fault and keeping whatever else can be read.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

use super::json::{Json, JsonValue, Member};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Place, Result, suggest};

/// The key that picks the variant of an enum written as an object.
const TAG: &str = "$type";
const LOCATED: &str = "$Located";
/// Every fault costs another pass over the tree, so their number is bounded.
const MOST_FAULTS: usize = 100;

impl Json {
    /// Reads a `T`. A bad value is reported and left out, together with any object that cannot do without it; an
    /// unknown key is a warning. Fails only when the `T` itself cannot be made.
    pub fn read<T: DeserializeOwned>(&self, diagnostics: &mut Diagnostics) -> Result<T> {
        let mut state = State { skipped: HashSet::new(), warnings: RefCell::default() };
        loop {
            let fault = match T::deserialize(Reader { json: self, state: &state }) {
                Ok(value) => {
                    diagnostics.extend(state.warnings.into_inner());
                    return Ok(value);
                }
                Err(fault) => fault,
            };
            let diagnostic = fault.diagnostic.at(&self.place);
            match fault.culprit {
                Some(culprit) if state.skipped.len() < MOST_FAULTS => state.skipped.insert(culprit),
                _ => return Err(diagnostic),
            };
            if !fault.follows_another {
                diagnostics.push(diagnostic);
            }
            state.warnings.get_mut().clear();
        }
    }
}

/// A value with the place where it was written.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub place: Place,
}

thread_local! {
    /// Serde gives a deserializer no way to tell a type where it is, so the place is left here for [`Located`].
    static PLACE: Cell<Option<Place>> = const { Cell::new(None) };
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Placed<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Placed<T> {
            type Value = Located<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a value from `Json::read`")
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Located<T>, D::Error> {
                let place =
                    PLACE.take().ok_or_else(|| de::Error::invalid_type(de::Unexpected::NewtypeStruct, &self))?;
                Ok(Located { value: T::deserialize(deserializer)?, place })
            }
        }
        deserializer.deserialize_newtype_struct(LOCATED, Placed(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for Located<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

struct State {
    /// Values that failed in an earlier pass, by address.
    skipped: HashSet<*const Json>,
    warnings: RefCell<Vec<Diagnostic>>,
}

#[derive(Debug)]
struct Fault {
    diagnostic: Box<Diagnostic>,
    /// The smallest value that can be left out to get past the fault.
    culprit: Option<*const Json>,
    /// The fault only repeats one that was reported: a key is missing because it was left out.
    follows_another: bool,
}

impl Fault {
    fn new(message: String, remedy: impl Into<String>) -> Self {
        Self {
            diagnostic: Diagnostic::error(Code::BadValue, message, remedy).into(),
            culprit: None,
            follows_another: false,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message.to_string(), "correct this value")
    }

    fn invalid_type(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let expected = match expected.to_string().as_str() {
            "f32" => "a number".to_owned(),
            "u32" | "usize" => "a whole number from 0 up".to_owned(),
            "a map" => "an object".to_owned(),
            "a sequence" => "a list".to_owned(),
            other => other.replace("an array of length", "a list of"),
        };
        let found = match found {
            de::Unexpected::Seq => "a list".to_owned(),
            de::Unexpected::Map => "an object".to_owned(),
            de::Unexpected::Unit => "null".to_owned(),
            other => other.to_string(),
        };
        Self::custom(format!("expected {expected}, not {found}"))
    }

    fn invalid_value(found: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::new(format!("`{name}` is not one that palletview knows"), suggest(name, known))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("`{key}` is missing"), format!("add \"{key}\""))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    json: &'a Json,
    state: &'a State,
}

impl<'a> Reader<'a> {
    fn is_skipped(self, json: &Json) -> bool {
        self.state.skipped.contains(&std::ptr::from_ref(json))
    }

    /// Reads a value inside this one, blaming it for any fault that has no place yet.
    fn child<S: DeserializeSeed<'a>>(self, json: &'a Json, seed: S, can_be_left_out: bool) -> Result<S::Value, Fault> {
        seed.deserialize(Reader { json, ..self }).map_err(|fault| Fault {
            diagnostic: fault.diagnostic.at(&json.place).into(),
            culprit: fault.culprit.or(can_be_left_out.then_some(json)),
            ..fault
        })
    }

    fn contents<I>(self, rest: I) -> Contents<'a, I> {
        Contents { reader: self, rest, pending: None }
    }
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.json.value {
            JsonValue::Null => visitor.visit_unit(),
            JsonValue::Bool(value) => visitor.visit_bool(*value),
            JsonValue::Number(number) if !(*number as f32).is_finite() => {
                Err(Fault::new("this number is not finite".to_owned(), "write an ordinary number"))
            }
            JsonValue::Number(number) if (*number as i64) as f64 == *number => visitor.visit_i64(*number as i64),
            JsonValue::Number(number) => visitor.visit_f64(*number),
            JsonValue::Text(text) => visitor.visit_borrowed_str(text),
            JsonValue::List(items) => {
                let mut contents = self.contents(items.iter());
                let value = visitor.visit_seq(&mut contents)?;
                match contents.rest.len() {
                    0 => Ok(value),
                    extra => Err(de::Error::custom(format!("this list has {extra} more than it takes"))),
                }
            }
            JsonValue::Object(members) => visitor.visit_map(self.contents(members.iter())),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if matches!(self.json.value, JsonValue::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        PLACE.set((name == LOCATED).then(|| self.json.place.clone()));
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let JsonValue::Object(members) = &self.json.value else {
            return Err(Fault::new("expected an object".to_owned(), "write it as { \"key\": value }"));
        };
        let is_known = |member: &&Member| keys.contains(&member.key.as_str());
        for unknown in members.iter().filter(|member| !is_known(member) && ![TAG, "$schema"].contains(&&*member.key)) {
            let message = format!("unknown key `{}`", unknown.key);
            let warning = Diagnostic::warning(Code::UnknownKey, message, suggest(&unknown.key, keys));
            self.state.warnings.borrow_mut().push(warning.at(&unknown.key_place));
        }
        let present = members.iter().filter(is_known).filter(|member| !matches!(member.value.value, JsonValue::Null));
        visitor.visit_map(self.contents(present)).map_err(|mut fault| {
            fault.follows_another |= fault.culprit.is_none() && members.iter().any(|m| self.is_skipped(&m.value));
            fault
        })
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match &self.json.value {
            JsonValue::Text(name) => visitor.visit_enum(StrDeserializer::new(name)),
            JsonValue::Object(_) => visitor.visit_enum(self),
            _ => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map identifier ignored_any
    }
}

/// The items of a list or the members of an object, less those that were left out.
struct Contents<'a, I> {
    reader: Reader<'a>,
    rest: I,
    pending: Option<&'a Json>,
}

impl<'a, I: Iterator<Item = &'a Json>> de::SeqAccess<'a> for Contents<'a, I> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let item = self.rest.find(|item| !self.reader.is_skipped(item));
        // Leaving a number out of a vector would shift the others.
        item.map(|item| self.reader.child(item, seed, matches!(item.value, JsonValue::Object(_)))).transpose()
    }
}

impl<'a, I: Iterator<Item = &'a Member>> de::MapAccess<'a> for Contents<'a, I> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let member = self.rest.find(|member| !self.reader.is_skipped(&member.value));
        self.pending = member.map(|member| &member.value);
        member.map(|member| seed.deserialize(StrDeserializer::new(&member.key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        self.reader.child(self.pending.take().expect("serde asks for a key before its value"), seed, true)
    }
}

/// An object whose `$type` names its variant.
impl<'a> de::EnumAccess<'a> for Reader<'a> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        match self.json.get(TAG) {
            Some(tag @ Json { value: JsonValue::Text(_), .. }) => Ok((self.child(tag, seed, false)?, self)),
            _ => Err(de::Error::missing_field(TAG)),
        }
    }
}

impl<'a> de::VariantAccess<'a> for Reader<'a> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, keys: &'static [&'static str], visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_struct("", keys, visitor)
    }
}
