//! The source files, parsed, without their test code.

use std::path::Path;

use itertools::Itertools;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, ImplItem, Item, Stmt, UseTree};

use crate::support::path;

/// The segments of a path, such as `["engine", "search"]`.
pub type Segments = Vec<String>;

pub struct Source {
    /// Its path inside the repository.
    pub file: String,
    /// Its path below `src`, as a module's.
    pub module: Segments,
    pub syntax: syn::File,
}

/// The Rust files in a folder of the repository.
pub fn read(folder: &str) -> Vec<Source> {
    let files = rust_files(folder).into_iter().sorted();
    parse(files.map(|file| (file.clone(), std::fs::read_to_string(path(&file)).unwrap())))
}

fn rust_files(file_or_folder: &str) -> Vec<String> {
    if path(file_or_folder).is_file() {
        let is_rust = Path::new(file_or_folder).extension().is_some_and(|end| end == "rs");
        return Vec::from_iter(is_rust.then(|| file_or_folder.to_owned()));
    }
    let names = path(file_or_folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.flat_map(|name| rust_files(&format!("{file_or_folder}/{}", name.display()))).collect()
}

/// Parses pairs of a path and a text, and leaves out the items and files under `#[cfg(test)]`.
pub fn parse(files: impl IntoIterator<Item = (impl ToString, impl AsRef<str>)>) -> Vec<Source> {
    let mut remover = TestRemover::default();
    let mut sources = Vec::new();
    for (file, text) in files {
        let file = file.to_string();
        let module = module_of(&file);
        let mut syntax =
            syn::parse_file(text.as_ref()).unwrap_or_else(|error| panic!("{file}: {error}"));
        remover.module.clone_from(&module);
        remover.visit_file_mut(&mut syntax);
        sources.push(Source { file, module, syntax });
    }
    sources.retain(|source| !remover.test_modules.iter().any(|it| source.module.starts_with(it)));
    sources
}

fn module_of(file: &str) -> Segments {
    let below_src = file.trim_end_matches(".rs").split('/').skip_while(|&name| name != "src");
    let mut module = below_src.skip(1).map(String::from).collect_vec();
    module.pop_if(|name| ["lib", "main", "mod"].contains(&name.as_str()));
    module
}

pub fn segments(path: &syn::Path) -> Segments {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

/// One leaf of a `use` tree.
pub struct Used {
    pub path: Segments,
    /// The name that it brings in; none for a glob.
    pub name: Option<String>,
}

pub fn leaves(tree: &UseTree) -> Vec<Used> {
    fn below(prefix: &[String], tree: &UseTree) -> Vec<Used> {
        let with = |last: &syn::Ident| {
            let last = (last != "self" || prefix.is_empty()).then(|| last.to_string());
            prefix.iter().cloned().chain(last).collect_vec()
        };
        let (path, name) = match tree {
            UseTree::Path(step) => return below(&with(&step.ident), &step.tree),
            UseTree::Group(group) => {
                return group.items.iter().flat_map(|tree| below(prefix, tree)).collect();
            }
            UseTree::Name(leaf) => (with(&leaf.ident), with(&leaf.ident).pop()),
            UseTree::Rename(leaf) => (with(&leaf.ident), Some(leaf.rename.to_string())),
            UseTree::Glob(_) => (prefix.to_vec(), None),
        };
        vec![Used { path, name }]
    }
    below(&[], tree)
}

#[derive(Default)]
struct TestRemover {
    module: Segments,
    test_modules: Vec<Segments>,
}

impl TestRemover {
    /// Whether the item stays. A module that does not is noted, as it may have files.
    fn keeps(&mut self, item: &Item) -> bool {
        let is_test = is_for_tests(attributes(item));
        if is_test && let Item::Mod(inner) = item {
            self.test_modules.push([&self.module[..], &[inner.ident.to_string()]].concat());
        }
        !is_test
    }
}

impl VisitMut for TestRemover {
    fn visit_file_mut(&mut self, file: &mut syn::File) {
        file.items.retain(|item| self.keeps(item));
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_mod_mut(&mut self, inner: &mut syn::ItemMod) {
        self.module.push(inner.ident.to_string());
        if let Some((_, items)) = &mut inner.content {
            items.retain(|item| self.keeps(item));
        }
        visit_mut::visit_item_mod_mut(self, inner);
        self.module.pop();
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        block.items.retain(|item| match item {
            ImplItem::Const(item) => !is_for_tests(&item.attrs),
            ImplItem::Fn(item) => !is_for_tests(&item.attrs),
            _ => true,
        });
        visit_mut::visit_item_impl_mut(self, block);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain(|statement| !matches!(statement, Stmt::Item(item) if !self.keeps(item)));
        visit_mut::visit_block_mut(self, block);
    }
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.any(|cfg| cfg.parse_args::<syn::Ident>().is_ok_and(|name| name == "test"))
}

#[test]
fn files_of_test_modules_are_left_out() {
    let sources = parse([
        ("src/a/mod.rs", "#[cfg(test)] mod tests; #[cfg(not(test))] mod real;"),
        ("src/a/real.rs", ""),
        ("src/a/tests.rs", ""),
        ("src/a/tests/more.rs", ""),
    ]);
    let modules = sources.iter().map(|source| source.module.join("::")).collect_vec();
    assert_eq!(modules, ["a", "a::real"]);
}
