//! The lexer and the C preprocessor.
//!
//! [`preprocess`] turns a file into one flat array of tokens. Text under a false
//! condition is searched, never tokenised, and a header with an include guard is
//! not looked at a second time. Files arrive through an [`IncludeResolver`].
//! Compilations that share [`Recordings`] read a header once for each set of values of the macros that it uses.

mod condition;
mod expand;
mod include;
mod lexer;
pub mod literal;
mod macros;
mod opening;
mod pragma;
mod print;
mod reader;
mod record;
mod recording;
mod skip;
mod token;

use hlslc_source::{Diagnostic, FileId, FileKind, Interner, SourceMap, SourceText, Span};

use crate::expand::Expander;
use crate::include::Headers;
use crate::reader::{FileReader, Shared};
use crate::recording::Recorder;

pub use include::IncludeResolver;
pub use opening::Opening;
pub use pragma::{Pragma, PragmaKind, WarningLevel};
pub use print::print;
pub use record::{MacroDefinition, MacroUse, Records};
pub use recording::{Recording, Recordings};
pub use token::{Token, TokenKind};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Directives that are read before the main file: the predefined macros and those of `-D`.
    pub prelude: &'a str,
    pub include_dirs: &'a [String],
    /// What `__has_feature` answers 1 to.
    pub features: &'a [&'a str],
    /// A macro to expand after the main file, for [`Preprocessed::final_macro`].
    pub final_macro: Option<&'a str>,
    pub ignore_line_directives: bool,
    /// Expands the operands of `##` before pasting them, as FXC does.
    pub expand_pasted_arguments: bool,
    /// Fills in [`Preprocessed::records`], and reads on after a header that is missing.
    pub keeps_records: bool,
    /// What earlier compilations made of their headers. They must have had the same three options above and the
    /// same `features`, and each of their symbols must stand for the same name in this one.
    pub recordings: Option<&'a Recordings>,
}

#[derive(Default)]
pub struct Preprocessed {
    /// The last is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    pub pragmas: Vec<Pragma>,
    /// The expansion of [`Options::final_macro`], if that is defined.
    pub final_macro: Option<Vec<Token>>,
    /// Whether an error cut the input short, so that parsing it would only mislead.
    pub aborted: bool,
    pub records: Records,
    /// What is worth adding to [`Options::recordings`], if there are any.
    pub recorded: Vec<Recording>,
    /// The recording that the tokens and the pragmas start with, if they start with one.
    pub opening: Option<Opening>,
}

impl Preprocessed {
    /// Leaves the tokens of the opening header to a later compilation, which then need not copy them.
    pub fn recycle(self) {
        if let Some(opening) = self.opening {
            opening.recycle(self.tokens);
        }
    }
}

/// Preprocesses `main`, which is in `sources` already.
pub fn preprocess(
    main: FileId,
    options: &Options<'_>,
    resolver: &dyn IncludeResolver,
    sources: &mut SourceMap,
    names: &mut Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Preprocessed {
    let prelude = SourceText::from(options.prelude.to_owned());
    let prelude = sources.add_file("<command line>", prelude, FileKind::Generated, Span::NONE);
    sources.align_next_file();
    let file = sources.file(main);
    let end = file.start() + file.text.trim_end().len() as u32;
    let mut headers = Headers::new(resolver, options.include_dirs);
    headers.log = options.recordings.map(|_| Vec::new());
    let recorder = options.recordings.map(Recorder::new);
    let mut shared = Shared { headers, pragmas: Vec::new(), lacks_header: false, recorder };
    let mut expander = Expander::new(main, options, sources, names, diagnostics);
    for file in prelude.into_iter().chain([main]) {
        FileReader::read(file, &mut shared, &mut expander);
    }
    let final_macro = options.final_macro.and_then(|name| expander.expand_named(name));
    expander.output.push(Token { span: Span::new(end, end), ..Token::marker(TokenKind::End) });
    let (aborted, records) = (expander.aborted || shared.lacks_header, expander.records);
    let (recorded, opening) = shared.recorder.map(|recorder| (recorder.recorded, recorder.opening)).unwrap_or_default();
    Preprocessed { aborted, tokens: expander.output, pragmas: shared.pragmas, final_macro, records, recorded, opening }
}

/// Appends the tokens of a file that has no directives and no macros, and then [`TokenKind::End`].
pub fn tokenize(file: FileId, sources: &SourceMap, names: &mut Interner, tokens: &mut Vec<Token>) {
    let file = sources.file(file);
    let mut lexer = lexer::Lexer::new(&file.text, file.start());
    loop {
        let token = lexer.next(names);
        if token.kind != TokenKind::Newline {
            tokens.push(token);
        }
        if token.kind == TokenKind::End {
            break;
        }
    }
}
