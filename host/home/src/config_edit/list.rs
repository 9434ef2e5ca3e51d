//! A list of named entries, written as `[[tables]]` or inline.
//!
//! toml_edit ties a comment to the item below it, so whatever is removed first hands its comments on.

use scenegate_gate::names;
use toml_edit::visit_mut::{VisitMut, visit_table_mut};
use toml_edit::{ArrayOfTables, Decor, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value};

pub struct List {
    pub table: &'static str,
    pub name_key: &'static str,
    /// The keys that an entry may have besides.
    pub keys: &'static [&'static str],
}

impl List {
    /// Leaves one entry of this name, in the place of the first, with the keys of `fields` and no others.
    pub fn set(&self, document: &mut DocumentMut, name: &str, fields: &InlineTable) {
        let found = self.indices(document, self.name_key, name);
        let Some((&first, others)) = found.split_first() else { return self.append(document, name, fields) };
        others.iter().rev().for_each(|&index| self.remove_at(document, index));
        let Some(item) = document.get_mut(self.table).and_then(|list| list.get_mut(first)) else { return };
        let position = item.as_table().and_then(Table::position);
        let Some(entry) = item.as_table_like_mut() else { return };
        let mut comments = String::new();
        for key in self.keys {
            match fields.get(key) {
                Some(value) => set_value(entry, key, value.clone()),
                None => comments += &remove_key(entry, key),
            }
        }
        put_after(document, position, &comments);
    }

    pub fn append(&self, document: &mut DocumentMut, name: &str, fields: &InlineTable) {
        let is_first = !document.contains_key(self.table);
        let mut entry = if is_first { table_at_end(document) } else { Table::new() };
        set_value(&mut entry, self.name_key, name.into());
        for (key, value) in self.keys.iter().filter_map(|key| Some((key, fields.get(key)?))) {
            set_value(&mut entry, key, value.clone());
        }
        match document.entry(self.table).or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
            Item::ArrayOfTables(entries) => entries.push(entry),
            Item::Value(Value::Array(entries)) => entries.push(entry.into_inline_table()),
            // The config was checked, so it has no other shape.
            _ => {}
        }
    }

    pub fn remove(&self, document: &mut DocumentMut, name: &str) -> bool {
        self.remove_where(document, self.name_key, name)
    }

    /// Removes the entries whose `key` is this name. False if there are none.
    pub fn remove_where(&self, document: &mut DocumentMut, key: &str, name: &str) -> bool {
        let found = self.indices(document, key, name);
        found.iter().rev().for_each(|&index| self.remove_at(document, index));
        !found.is_empty()
    }

    fn indices(&self, document: &DocumentMut, key: &str, name: &str) -> Vec<usize> {
        let entries = (0..).map_while(|index: usize| Some((index, document.get(self.table)?.get(index)?)));
        let name_of = |entry: &Item| entry.get(key)?.as_str().map(names::fold);
        entries.filter(|(_, entry)| name_of(entry) == Some(names::fold(name))).map(|(index, _)| index).collect()
    }

    fn remove_at(&self, document: &mut DocumentMut, index: usize) {
        match document.get_mut(self.table) {
            Some(Item::ArrayOfTables(entries)) => {
                let mut entry = entries.remove(index);
                let mut comments = comments_of(entry.decor());
                comments.extend([self.name_key].iter().chain(self.keys).map(|key| remove_key(&mut entry, key)));
                put_after(document, entry.position(), &comments);
            }
            Some(Item::Value(Value::Array(entries))) => {
                let comments = comments_of(entries.remove(index).decor());
                match entries.get_mut(index) {
                    Some(next) => put_before(next.decor_mut(), &comments),
                    None => entries.set_trailing(comments + text_of(Some(entries.trailing()))),
                }
            }
            _ => {}
        }
    }
}

/// A table for the end of the document. The comments that were last stay above it.
pub fn table_at_end(document: &mut DocumentMut) -> Table {
    let mut table = Table::new();
    table.set_position(positions(document).into_iter().max().unwrap_or_default() + 1);
    let trailing = text_of(Some(document.trailing())).trim_end().to_owned();
    if !trailing.is_empty() {
        table.decor_mut().set_prefix(trailing + "\n\n");
        document.set_trailing("");
    }
    table
}

/// Gives the comments that were above and beside it.
pub fn remove_key(table: &mut dyn TableLike, key: &str) -> String {
    let above = table.key(key).map(|key| comments_of(key.leaf_decor())).unwrap_or_default();
    let beside = table.remove(key).and_then(|item| Some(comments_of(item.as_value()?.decor())));
    above + &beside.unwrap_or_default()
}

/// Removes a key. One that has comments stays between them as a comment itself, so that they do not seem to be about
/// the next key. Gives those lines if no key follows that could carry them.
pub fn comment_out(table: &mut dyn TableLike, key: &str) -> String {
    let next = table.iter().map(|(name, _)| name).skip_while(|name| *name != key).nth(1).map(str::to_owned);
    let above = table.key(key).map(|key| comments_of(key.leaf_decor())).unwrap_or_default();
    let Some(Item::Value(value)) = table.remove(key) else { return above };
    if above.is_empty() && comments_of(value.decor()).is_empty() {
        return String::new();
    }
    let lines = format!("{above}# {key} = {}\n", value.to_string().trim());
    match next.and_then(|next| table.key_mut(&next)) {
        Some(mut next) => put_before(next.leaf_decor_mut(), &lines),
        None => return lines,
    }
    String::new()
}

/// Puts comments above the table that follows the one at `position`.
pub fn put_after(document: &mut DocumentMut, position: Option<isize>, comments: &str) {
    match positions(document).into_iter().filter(|other| Some(*other) > position).min() {
        Some(next) => for_each_header(document, |table| {
            if table.position() == Some(next) {
                put_before(table.decor_mut(), comments);
            }
        }),
        None => document.set_trailing(format!("{comments}{}", text_of(Some(document.trailing())))),
    }
}

fn put_before(decor: &mut Decor, comments: &str) {
    if !comments.is_empty() {
        decor.set_prefix(format!("{comments}{}", text_of(decor.prefix())));
    }
}

/// As whole lines.
fn comments_of(decor: &Decor) -> String {
    let commented = |text| Some(text_of(text).trim_matches([' ', '\t'])).filter(|text| text.contains('#'));
    let parts = [decor.prefix(), decor.suffix()].into_iter().filter_map(commented);
    parts.map(|text| format!("{}\n", text.trim_end())).collect()
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

fn positions(document: &mut DocumentMut) -> Vec<isize> {
    let mut positions = Vec::new();
    for_each_header(document, |table| positions.extend(table.position()));
    positions
}

/// Visits the tables that have a `[header]` line.
fn for_each_header(document: &mut DocumentMut, action: impl FnMut(&mut Table)) {
    struct Visitor<F>(F);

    impl<F: FnMut(&mut Table)> VisitMut for Visitor<F> {
        fn visit_table_mut(&mut self, table: &mut Table) {
            if !table.is_implicit() && !table.is_dotted() {
                self.0(table);
            }
            visit_table_mut(self, table);
        }
    }

    visit_table_mut(&mut Visitor(action), document.as_table_mut());
}

pub fn set_value(table: &mut dyn TableLike, key: &str, mut value: Value) {
    let slot = table.entry(key).or_insert(Item::None);
    if let Some(old) = slot.as_value() {
        // That holds the comment at the end of its line.
        *value.decor_mut() = old.decor().clone();
    }
    *slot = Item::Value(value);
}
