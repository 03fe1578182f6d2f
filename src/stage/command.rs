//! The command line that repeats a shot, for people to copy.

use std::borrow::Cow;

use super::OpenOptions;
use crate::shot::Shot;

impl OpenOptions {
    /// The line that runs palletview on `input` with these options, quoted for PowerShell on Windows and else for `sh`.
    pub fn command(&self, verb: Option<&str>, input: &str, shot: &Shot, last_words: &[&str]) -> String {
        let input = if input.starts_with('-') { format!("./{input}") } else { input.to_owned() };
        let folders = [("workspace", &self.workspace), ("root", &self.root)];
        let folders =
            folders.iter().filter_map(|(flag, folder)| Some(format!("--{flag}={}", folder.as_ref()?.display())));
        let options = Vec::from_iter([input].into_iter().chain(shot.arguments()).chain(folders));
        let words = ["palletview"].into_iter().chain(verb).chain(options.iter().map(String::as_str));
        Vec::from_iter(words.chain(last_words.iter().copied()).map(quoted)).join(" ")
    }
}

fn quoted(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_=,./:".contains(&c)) {
        word.into()
    } else if cfg!(windows) {
        // PowerShell ends a string at a typographic quote too.
        let doubled = word.chars().flat_map(|c| [Some(c), "'‘’‚‛".contains(c).then_some(c)]).flatten();
        format!("'{}'", String::from_iter(doubled)).into()
    } else {
        shlex::try_quote(word).unwrap_or_default()
    }
}
