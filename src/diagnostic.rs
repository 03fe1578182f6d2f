//! The one message type for every fault and loss.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, such as what a pipeline will lose. Only `check` prints these.
    Note,
    /// The picture is whole, but may not be what the author meant.
    Warning,
    /// The picture lacks something, or cannot be made.
    Error,
}

/// What kind of fault a diagnostic reports. The kebab-case names are stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Usage,
    MissingFile,
    UnreadableFile,
    OutsideRoot,
    LfsPointer,
    TooLarge,
    Syntax,
    UnknownKey,
    BadValue,
    BadModel,
    BadImage,
    BadTarget,
    Unsupported,
    Cycle,
    DuplicatePallet,
    MissingPallet,
    CompiledPallet,
    UndeclaredDependency,
    VersionConflict,
    CustomShader,
    PipelineLoss,
    WaterLoss,
    OwnKey,
    IdleFile,
    NotConverted,
    NoGeometry,
    NotHumanoid,
    Rig,
    Face,
    IdleCollider,
    Licence,
    Overexposed,
    NoAdapter,
    Graphics,
    Window,
    WriteFailed,
    WorkspaceMissing,
    AvatarNotFound,
    AvatarUnreadable,
    MissingBones,
    NoSession,
    SeveralSessions,
    ConnectionFailed,
    VersionMismatch,
    SeveralMatches,
    Refused,
    Canceled,
    Unexpected,
}

/// A text file that has been read.
#[derive(Debug)]
pub struct Text {
    /// How messages spell its path.
    pub name: String,
    pub contents: String,
}

/// A point in a text file. Lines and columns count from 1.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<Text>,
    pub offset: usize,
    pub line: u32,
    pub column: u32,
}

/// How many characters of a long line a snippet keeps on each side of its place.
const SNIPPET_REACH: usize = 100;

impl Place {
    fn snippet(&self) -> Option<Box<str>> {
        let (before, after) = self.file.contents.split_at_checked(self.offset)?;
        let before: Vec<char> = before.chars().rev().take(SNIPPET_REACH).take_while(|&c| c != '\n').collect();
        let after = after.chars().take(SNIPPET_REACH).take_while(|c| !['\r', '\n'].contains(c));
        Some(before.into_iter().rev().chain(after).map(|c| if c.is_control() { ' ' } else { c }).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    /// The cause.
    pub message: String,
    /// What the user can do about it.
    pub remedy: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// The line at fault.
    pub snippet: Option<Box<str>>,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (message, remedy) = (message.into(), remedy.into());
        Self { severity: Severity::Error, code, message, remedy, file: None, line: None, column: None, snippet: None }
    }

    pub fn warning(code: Code, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message, remedy) }
    }

    pub fn note(code: Code, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(code, message, remedy) }
    }

    /// Names the file at fault, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the place at fault, unless a file is named already.
    #[must_use]
    pub fn at(self, place: &Place) -> Self {
        if self.file.is_some() {
            return self;
        }
        Self {
            line: Some(place.line),
            column: Some(place.column),
            snippet: place.snippet(),
            ..self.in_file(&place.file.name)
        }
    }

    /// Says which part of the file the message is about.
    #[must_use]
    pub fn about(self, part: impl fmt::Display) -> Self {
        Self { message: format!("{part}: {}", self.message), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.severity.serialize(&mut *f)?;
        f.write_str("[")?;
        self.code.serialize(&mut *f)?;
        f.write_str("]: ")?;
        if let Some(file) = &self.file {
            write!(f, "{}", Printable(file))?;
            if let (Some(line), Some(column)) = (self.line, self.column) {
                write!(f, ":{line}:{column}")?;
            }
            f.write_str(": ")?;
        }
        writeln!(f, "{}", Printable(&self.message))?;
        if let (Some(snippet), Some(column)) = (&self.snippet, self.column) {
            let before: String = snippet.chars().take((column as usize - 1).min(SNIPPET_REACH)).collect();
            writeln!(f, "  | {snippet}\n  | {:indent$}^", "", indent = before.width())?;
        }
        write!(f, "  help: {}", Printable(&self.remedy))
    }
}

impl std::error::Error for Diagnostic {}

/// Text from a user's file, shown with its control characters escaped so that it cannot drive the terminal.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| if c.is_control() { c.escape_default().fmt(f) } else { c.fmt(f) })
    }
}

/// Diagnostics in the order they were found, each once.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    seen: HashSet<Diagnostic>,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.seen.insert(diagnostic.clone()) {
            self.list.push(diagnostic);
        }
    }

    /// Keeps the value of `result`, or records why there is none.
    pub fn ok<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// The errors and warnings.
    pub fn faults(&self) -> impl Iterator<Item = &Diagnostic> {
        self.iter().filter(|diagnostic| diagnostic.severity > Severity::Note)
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        let mut all = Self::default();
        all.extend(diagnostics);
        all
    }
}

impl Serialize for Diagnostics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Diagnostics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from_iter)
    }
}

/// A remedy for a name that matches nothing: the nearest known name, else the first few.
pub fn suggest<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 12;
    let known: Vec<S> = known.into_iter().collect();
    let wrong = wrong.to_lowercase();
    let likeness = |name: &S| strsim::normalized_damerau_levenshtein(&wrong, &name.as_ref().to_lowercase());
    let nearest = known.iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, name)) if likeness >= 0.6 => format!("did you mean `{}`?", name.as_ref()),
        Some(_) => {
            let names: Vec<_> = known.iter().take(SHOWN).map(|name| format!("`{}`", name.as_ref())).collect();
            format!("use one of {}{}", names.join(", "), if known.len() > SHOWN { ", ..." } else { "" })
        }
        None => "there are none to choose from".to_owned(),
    }
}
