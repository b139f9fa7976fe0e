//! The tables and columns that are left once every change has been made. Names are compared in any letter case.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

#[derive(Default)]
pub(in crate::claims::verify::runtime_names) struct Schema {
    tables: BTreeMap<String, Table>,
    dropped: HashSet<String>,
    /// Some code adds columns whose names or tables it works out when it runs.
    pub(super) has_computed_changes: bool,
    /// The file that is being read.
    file: Arc<str>,
    /// What that file drops is gone. Other code drops a table only to make it again.
    is_migration: bool,
}

#[derive(Clone)]
pub(super) struct Table {
    pub file: Arc<str>,
    /// Each with the file that declares it.
    columns: BTreeMap<String, Arc<str>>,
    dropped: HashSet<String>,
    /// Its whole definition was read, and it takes no columns from elsewhere.
    pub is_complete: bool,
    /// A library derives it from a class or a model, and may spell its names otherwise.
    pub is_model: bool,
}

impl Table {
    pub(super) fn file_of_column(&self, name: &str) -> Option<&str> {
        self.columns.get(&name.to_lowercase()).map(|file| &**file)
    }

    pub(super) fn column_names(&self) -> impl Iterator<Item = &str> {
        self.columns.keys().map(String::as_str)
    }

    pub(super) fn has_dropped(&self, column: &str) -> bool {
        self.dropped.contains(&column.to_lowercase())
    }
}

impl Schema {
    pub(super) fn table(&self, name: &str) -> Option<&Table> {
        self.tables.get(&name.to_lowercase())
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = (&str, &Table)> {
        self.tables.iter().map(|(name, table)| (name.as_str(), table))
    }

    pub(super) fn has_dropped(&self, table: &str) -> bool {
        self.dropped.contains(&table.to_lowercase())
    }

    pub(super) fn start_file(&mut self, path: &str, is_migration: bool) {
        self.file = path.into();
        self.is_migration = is_migration || path.ends_with(".sql");
    }

    /// The table of that name. If nothing has declared it yet, it is one of which only a part is known.
    pub(super) fn declare(&mut self, table: &str) -> &mut Table {
        self.tables.entry(table.to_lowercase()).or_insert(Table {
            file: self.file.clone(),
            columns: BTreeMap::new(),
            dropped: HashSet::new(),
            is_complete: false,
            is_model: false,
        })
    }

    pub(super) fn add_column(&mut self, table: &str, column: &str) {
        let file = self.file.clone();
        self.declare(table).columns.entry(column.to_lowercase()).or_insert(file);
    }

    pub(super) fn drop_column(&mut self, table: &str, column: &str) {
        if let Some(table) = self.tables.get_mut(&table.to_lowercase()) {
            table.columns.remove(&column.to_lowercase());
            table.dropped.insert(column.to_lowercase());
        }
    }

    pub(super) fn rename_column(&mut self, table: &str, old: &str, new: &str) {
        self.drop_column(table, old);
        self.add_column(table, new);
    }

    pub(super) fn drop_table(&mut self, table: &str) {
        if self.is_migration {
            self.tables.remove(&table.to_lowercase());
            self.dropped.insert(table.to_lowercase());
        }
    }

    pub(super) fn rename_table(&mut self, old: &str, new: &str) {
        let old_table = if self.is_migration { self.tables.remove(&old.to_lowercase()) } else { None };
        match old_table {
            Some(table) => {
                self.tables.insert(new.to_lowercase(), table);
                self.dropped.insert(old.to_lowercase());
            }
            None => self.declare(new).is_complete = false,
        }
    }
}
