//! What a file names elsewhere in its crate.

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use syn::Item;
use syn::visit::{self, Visit};

use super::source::{Segments, Source, Used, leaves, parse, segments};

pub struct Import {
    /// From the crate's root, through the module that the item comes from.
    pub path: Segments,
    pub line: usize,
}

/// Every path in `source` that starts with `crate::` or `super::`. `root` is `lib.rs`.
pub fn imports(source: &Source, root: &Source) -> Vec<Import> {
    let exports = root.syntax.items.iter().flat_map(|item| match item {
        Item::Use(export) => leaves(&export.tree),
        _ => Vec::new(),
    });
    let mut reader =
        Reader { module: source.module.clone(), exports: exports.collect(), found: Vec::new() };
    reader.visit_file(&source.syntax);
    reader.found
}

struct Reader {
    module: Segments,
    exports: Vec<Used>,
    found: Vec<Import>,
}

impl Reader {
    fn note(&mut self, written: &[String], line: usize) {
        let steps_up = written.iter().take_while(|&name| name == "super").count();
        let mut path = match written {
            [first, rest @ ..] if first == "crate" => rest.to_vec(),
            _ if steps_up == 0 => return,
            _ => [&self.module[..self.module.len() - steps_up], &written[steps_up..]].concat(),
        };
        let exported =
            |export: &&Used| export.name.is_some() && export.name.as_ref() == path.first();
        if let Some(export) = self.exports.iter().find(exported) {
            let origin = export.path.iter().skip_while(|&name| name == "crate" || name == "self");
            path.splice(..1, origin.cloned());
        }
        self.found.push(Import { path, line });
    }

    /// Finds the paths among tokens that have no known grammar.
    fn scan(&mut self, tokens: TokenStream) {
        let tokens = tokens.into_iter().collect_vec();
        let is_colon = |token: &TokenTree| token.to_string() == ":";
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = after;
            if let TokenTree::Group(group) = first {
                self.scan(group.stream());
            }
            let mut path = vec![first.to_string()];
            while let [a, b, TokenTree::Ident(name), after @ ..] = rest
                && is_colon(a)
                && is_colon(b)
            {
                path.push(name.to_string());
                rest = after;
            }
            if path.len() > 1 {
                self.note(&path, first.span().start().line);
            }
        }
    }
}

impl Visit<'_> for Reader {
    fn visit_item_mod(&mut self, inner: &syn::ItemMod) {
        self.module.push(inner.ident.to_string());
        visit::visit_item_mod(self, inner);
        self.module.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        leaves(&item.tree).iter().for_each(|used| self.note(&used.path, used.line));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(&segments(path), path.segments[0].ident.span().start().line);
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.scan(call.tokens.clone());
    }

    /// `pub(super)` and `pub(in crate::engine)` import nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// The imports of a text that stands in the module `a::b`.
fn found_in(text: &str) -> Vec<String> {
    let root = "pub use puzzle::{Puzzle, parts::Goal as Aim}; pub use crate::error::Error;";
    let sources = parse([("src/lib.rs", root), ("src/a/b.rs", text)]);
    imports(&sources[1], &sources[0]).iter().map(|import| import.path.join("::")).collect()
}

#[test]
fn use_trees_are_flattened() {
    assert_eq!(
        found_in("use crate::{x::{self, Y as Z}, w::*}; use {super::c::D, std::fmt};"),
        ["x", "x::Y", "w", "a::c::D"]
    );
}

#[test]
fn names_that_the_root_exports_lead_to_their_modules() {
    assert_eq!(
        found_in("use crate::{Aim, Error}; fn f() { super::super::Puzzle::builder(3); }"),
        ["puzzle::parts::Goal", "error::Error", "puzzle::Puzzle::builder"]
    );
}

#[test]
fn inline_paths_count_wherever_they_stand() {
    assert_eq!(found_in("fn f(_: Vec<crate::x::T>) { let super::U(_) = 1; }"), ["x::T", "a::U"]);
    assert_eq!(found_in("impl crate::x::Trait for T {}"), ["x::Trait"]);
    assert_eq!(found_in("mod inner { use super::{T, super::U}; }"), ["a::b::T", "a::U"]);
    assert_eq!(
        found_in("fn f() { crate::x::m!(a: [super::super::y::g::<u8>(std::z)]); }"),
        ["x::m", "y::g"]
    );
    assert_eq!(found_in("macro_rules! m { () => { $crate::x::f() } }"), ["x::f"]);
}

#[test]
fn test_code_comments_and_visibilities_import_nothing() {
    let text = "
        /// See [`crate::x`].
        pub(in crate::x) struct T(pub(super) u8);
        #[cfg(test)] use crate::x;
        #[cfg(test)] mod tests { use crate::x; }
        impl T { #[cfg(test)] fn f() { crate::x::f() } }
        fn g() { #[cfg(test)] use crate::x; println!(\"crate::x\"); crate::kept() }";
    assert_eq!(found_in(text), ["kept"]);
}
