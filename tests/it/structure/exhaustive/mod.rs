//! A new goal, scale or key must not compile until every place that asks about it has decided.

mod examples;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use proc_macro2::{Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Item, Pat, Stmt, Token, Type};

use super::positions::{catches_all, named_in, without_guard};
use super::source::{Source, Used, leaves, read, segments};

/// A `match` that names a variant of these must name them all.
const MATCHED_IN_FULL: [&str; 6] =
    ["Goal", "ScaleKind", "Answer", "Feature", "Question", "Counterweight"];
/// Nothing may single out a variant of these with `matches!`, `==` or `!=`.
const NEVER_SINGLED_OUT: [&str; 2] = ["Goal", "ScaleKind"];
/// In [`FEATURES`], a pattern of these must name every field.
const UNPACKED_IN_FULL: [&str; 4] = ["Rules", "Scales", "Sort", "PuzzleFile"];
const FEATURES: &str = "crates/model/src/puzzle/features.rs";

#[test]
fn no_goal_scale_or_key_falls_under_a_wildcard() {
    let sources = ["crates", "src", "web/wasm/src"].into_iter().flat_map(read).collect_vec();
    let breaches = breaches(&sources);
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}

#[test]
fn what_is_watched_exists() {
    let sources = read("crates/model");
    let variants = Variants::of(&sources);
    let missing = MATCHED_IN_FULL.into_iter().filter(|&name| !variants.0.contains_key(name));
    assert_eq!(missing.collect_vec(), [""; 0], "no enum has these names");
    assert!(sources.iter().any(|source| source.file == FEATURES), "there is no {FEATURES}");
}

fn breaches(sources: &[Source]) -> Vec<String> {
    let variants = Variants::of(sources);
    let in_source = |source: &Source| {
        let mut reader = Reader {
            variants: &variants,
            file: &source.file,
            in_scope: Vec::new(),
            own_type: String::new(),
            breaches: Vec::new(),
        };
        reader.visit_file(&source.syntax);
        reader.breaches
    };
    sources.iter().flat_map(in_source).collect()
}

/// The variants of each enum, by its name.
#[derive(Default)]
struct Variants(BTreeMap<String, BTreeSet<String>>);

impl Variants {
    fn of(sources: &[Source]) -> Self {
        let mut variants = Self::default();
        sources.iter().for_each(|source| variants.visit_file(&source.syntax));
        variants
    }
}

impl Visit<'_> for Variants {
    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        let names = item.variants.iter().map(|variant| variant.ident.to_string());
        self.0.entry(item.ident.to_string()).or_default().extend(names);
    }
}

struct Reader<'a> {
    variants: &'a Variants,
    file: &'a str,
    /// What `use` has brought in, the innermost last.
    in_scope: Vec<Used>,
    /// What `Self` stands for.
    own_type: String,
    breaches: Vec<String>,
}

impl Reader<'_> {
    fn report(&mut self, span: Span, breach: &str) {
        self.breaches.push(format!("{}:{}: {breach}", self.file, span.start().line));
    }

    fn imported_as(&self, name: &str) -> Option<&Used> {
        self.in_scope.iter().rfind(|used| used.name.as_deref() == Some(name))
    }

    /// The type that a name stands for, through `Self` and `use ... as`.
    fn type_named<'a>(&'a self, name: &'a str) -> &'a str {
        let original = self.imported_as(name).and_then(|used| used.path.last());
        if name == "Self" { &self.own_type } else { original.map_or(name, String::as_str) }
    }

    /// The one of `enums` of which the path names a variant.
    fn enum_of(&self, path: &[String], enums: &[&'static str]) -> Option<&'static str> {
        let owner_of = |path: &[String]| {
            let [.., owner, variant] = path else { return None };
            let owner = *enums.iter().find(|&&name| name == self.type_named(owner))?;
            self.variants.0.get(owner)?.contains(variant).then_some(owner)
        };
        let [lone] = path else { return owner_of(path) };
        if let Some(used) = self.imported_as(lone) {
            return owner_of(&used.path);
        }
        let mut globs = self.in_scope.iter().filter(|used| used.name.is_none());
        globs.find_map(|glob| owner_of(&[&glob.path, path].concat()))
    }

    /// The enum whose variant is this value, or lies in it as in `Some(&Goal::Count)`.
    fn singled_out_by(&self, value: &Expr) -> Option<&'static str> {
        let is_constructor = |function: &Expr| {
            matches!(function, Expr::Path(name) if segments(&name.path)
                .last().is_some_and(|name| name.starts_with(char::is_uppercase)))
        };
        let parts = match value {
            Expr::Path(name) => return self.enum_of(&segments(&name.path), &NEVER_SINGLED_OUT),
            Expr::Paren(inner) => vec![&*inner.expr],
            Expr::Reference(inner) => vec![&*inner.expr],
            Expr::Tuple(tuple) => tuple.elems.iter().collect(),
            Expr::Call(call) if is_constructor(&call.func) => call.args.iter().collect(),
            _ => Vec::new(),
        };
        parts.into_iter().find_map(|part| self.singled_out_by(part))
    }

    fn in_scope_of<'a>(
        &mut self,
        items: impl Iterator<Item = &'a Item>,
        visit: impl FnOnce(&mut Self),
    ) {
        let outer = self.in_scope.len();
        for item in items {
            if let Item::Use(import) = item {
                self.in_scope.extend(leaves(&import.tree));
            }
        }
        visit(self);
        self.in_scope.truncate(outer);
    }

    /// Reads a macro's arguments as code, or else whatever is code inside their brackets.
    fn visit_arguments(&mut self, tokens: TokenStream) {
        if let Ok(list) = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(tokens.clone()) {
            list.iter().for_each(|argument| self.visit_expr(argument));
        } else if let Ok(statements) = syn::Block::parse_within.parse2(tokens.clone()) {
            statements.iter().for_each(|statement| self.visit_stmt(statement));
        } else {
            for token in tokens {
                if let TokenTree::Group(group) = token {
                    self.visit_arguments(group.stream());
                }
            }
        }
    }
}

fn is_unreachable(body: &Expr) -> bool {
    matches!(body, Expr::Macro(call) if call.mac.path.is_ident("unreachable"))
}

/// The value, the pattern and the guard of a `matches!`.
fn arguments_of_matches(input: ParseStream) -> syn::Result<(Expr, Pat, Option<Expr>)> {
    let (value, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}

impl Visit<'_> for Reader<'_> {
    fn visit_file(&mut self, file: &syn::File) {
        self.in_scope_of(file.items.iter(), |reader| visit::visit_file(reader, file));
    }

    fn visit_item_mod(&mut self, inner: &syn::ItemMod) {
        let items = inner.content.iter().flat_map(|(_, items)| items);
        self.in_scope_of(items, |reader| visit::visit_item_mod(reader, inner));
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let items = block.stmts.iter().filter_map(|statement| match statement {
            Stmt::Item(item) => Some(item),
            _ => None,
        });
        self.in_scope_of(items, |reader| visit::visit_block(reader, block));
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        let own_type = match &*block.self_ty {
            Type::Path(name) => segments(&name.path).pop().unwrap_or_default(),
            _ => String::new(),
        };
        let outer = std::mem::replace(&mut self.own_type, own_type);
        visit::visit_item_impl(self, block);
        self.own_type = outer;
    }

    fn visit_expr_match(&mut self, choice: &syn::ExprMatch) {
        let named = choice.arms.iter().flat_map(|arm| named_in(without_guard(&arm.pat)));
        let watched = named
            .filter_map(|(path, at)| Some((self.enum_of(&path, &MATCHED_IN_FULL)?, at, path)))
            .collect_vec();
        // Another crate's `#[non_exhaustive]` enum needs a wildcard, even if all its variants are named.
        let lacks_a_variant = |name: &str| {
            let named = watched.iter().filter(|it| it.0 == name).filter_map(|it| it.2.last());
            named.unique().count() < self.variants.0[name].len()
        };
        let open = watched.iter().filter(|it| lacks_a_variant(it.0)).collect_vec();
        for arm in &choice.arms {
            let among = if is_unreachable(&arm.body) { &open } else { &watched.iter().collect() };
            if let Some((name, ..)) = among.iter().find(|it| catches_all(&arm.pat, &it.1)) {
                self.report(arm.pat.span(), &format!("an arm takes any `{name}`"));
            }
        }
        visit::visit_expr_match(self, choice);
    }

    fn visit_expr_binary(&mut self, test: &syn::ExprBinary) {
        if matches!(test.op, BinOp::Eq(_) | BinOp::Ne(_))
            && let Some(name) = self.singled_out_by(&test.left).or(self.singled_out_by(&test.right))
        {
            self.report(test.op.span(), &format!("a comparison singles out a `{name}`"));
        }
        visit::visit_expr_binary(self, test);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let is_matches = segments(&call.path).last().is_some_and(|name| name == "matches");
        let arguments = call.parse_body_with(arguments_of_matches).ok().filter(|_| is_matches);
        let Some((value, pattern, guard)) = arguments else {
            return self.visit_arguments(call.tokens.clone());
        };
        let named = named_in(&pattern);
        if let Some(name) = named.iter().find_map(|it| self.enum_of(&it.0, &NEVER_SINGLED_OUT)) {
            self.report(call.path.span(), &format!("`matches!` singles out a `{name}`"));
        }
        self.visit_pat(&pattern);
        guard.iter().chain([&value]).for_each(|part| self.visit_expr(part));
    }

    fn visit_pat_struct(&mut self, pattern: &syn::PatStruct) {
        let written = segments(&pattern.path).pop().unwrap_or_default();
        let name = self.type_named(&written);
        if let Some(rest) = &pattern.rest
            && self.file == FEATURES
            && UNPACKED_IN_FULL.contains(&name)
        {
            self.report(rest.span(), &format!("`..` hides keys of `{name}`"));
        }
        visit::visit_pat_struct(self, pattern);
    }
}
