//! Typed access to redb's tables, the same in read and write transactions.

use std::io;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use docket_proto::{Error, ErrorCode, Result, codec};
use redb::{Key, ReadTransaction, ReadableTable, TableDefinition, TableError, WriteTransaction};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) type Bytes = &'static [u8];

/// A table of encoded `V`s. One that was never written reads as empty.
pub struct Table<K: Key + 'static, V>(TableDefinition<'static, K, Bytes>, PhantomData<V>);

impl<K: Key, V> Table<K, V> {
    pub const fn new(name: &'static str) -> Self {
        Self(TableDefinition::new(name), PhantomData)
    }

    /// The same table, for code that only moves its encoded values.
    pub(super) fn definition(self) -> TableDefinition<'static, K, Bytes> {
        self.0
    }
}

impl<K: Key, V> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: Key, V> Copy for Table<K, V> {}

#[derive(Clone)]
pub struct Reader(pub(super) Arc<ReadTransaction>);
pub struct Writer(pub(super) WriteTransaction);

pub trait Read {
    fn open<K: Key, V>(&self, table: Table<K, V>) -> Result<Option<impl ReadableTable<K, Bytes>>>;

    fn get<K: Key, V: DeserializeOwned>(
        &self,
        table: Table<K, V>,
        key: K::SelfType<'_>,
    ) -> Result<Option<V>> {
        let Some(table) = self.open(table)? else { return Ok(None) };
        let found = table.get(key).map_err(storage_error)?;
        found.map(|bytes| decode(bytes.value())).transpose()
    }

    /// The entries in `range`, in key order, each turned into a `T` by `pick`.
    fn scan<K: Key, V: DeserializeOwned, T>(
        &self,
        table: Table<K, V>,
        range: RangeInclusive<K::SelfType<'_>>,
        mut pick: impl FnMut(K::SelfType<'_>, V) -> T,
    ) -> Result<Vec<T>> {
        let Some(table) = self.open(table)? else { return Ok(Vec::new()) };
        let entries = table.range(range).map_err(storage_error)?.map(|entry| {
            let (key, bytes) = entry.map_err(storage_error)?;
            Ok(pick(key.value(), decode(bytes.value())?))
        });
        entries.collect()
    }

    fn values<K: Key, V: DeserializeOwned>(
        &self,
        table: Table<K, V>,
        range: RangeInclusive<K::SelfType<'_>>,
    ) -> Result<Vec<V>> {
        self.scan(table, range, |_, value| value)
    }
}

impl Read for Reader {
    fn open<K: Key, V>(&self, table: Table<K, V>) -> Result<Option<impl ReadableTable<K, Bytes>>> {
        match self.0.open_table(table.0) {
            Err(TableError::TableDoesNotExist(_)) => Ok(None),
            opened => opened.map(Some).map_err(storage_error),
        }
    }
}

impl Read for Writer {
    fn open<K: Key, V>(&self, table: Table<K, V>) -> Result<Option<impl ReadableTable<K, Bytes>>> {
        self.0.open_table(table.0).map(Some).map_err(storage_error)
    }
}

impl Writer {
    pub fn put<K: Key, V: Serialize>(
        &self,
        table: Table<K, V>,
        key: K::SelfType<'_>,
        value: &V,
    ) -> Result<()> {
        let bytes = codec::encode(value).map_err(Error::internal)?;
        let mut table = self.0.open_table(table.0).map_err(storage_error)?;
        table.insert(key, bytes.as_slice()).map(drop).map_err(storage_error)
    }

    pub fn remove<K: Key, V>(&self, table: Table<K, V>, key: K::SelfType<'_>) -> Result<()> {
        let mut table = self.0.open_table(table.0).map_err(storage_error)?;
        table.remove(key).map(drop).map_err(storage_error)
    }

    pub fn clear<K: Key, V>(
        &self,
        table: Table<K, V>,
        range: RangeInclusive<K::SelfType<'_>>,
    ) -> Result<()> {
        self.retain(table, range, |_| false)
    }

    pub fn retain<K: Key, V>(
        &self,
        table: Table<K, V>,
        range: RangeInclusive<K::SelfType<'_>>,
        keeps: impl Fn(K::SelfType<'_>) -> bool,
    ) -> Result<()> {
        let mut table = self.0.open_table(table.0).map_err(storage_error)?;
        table.retain_in(range, |key, _| keeps(key)).map_err(storage_error)
    }
}

/// A hash of a value's encoding, to tell whether it changed.
pub fn fingerprint(value: &impl Serialize) -> Result<u64> {
    Ok(xxhash_rust::xxh3::xxh3_64(&codec::encode(value).map_err(Error::internal)?))
}

pub(super) fn decode<V: DeserializeOwned>(bytes: &[u8]) -> Result<V> {
    codec::decode(bytes).map_err(|cause| damaged(&cause))
}

fn damaged(cause: &dyn std::fmt::Display) -> Error {
    let hint = "Run the command again: docket sets the index aside and starts a new one.";
    Error::new(ErrorCode::DamagedIndex, format!("the index is damaged: {cause}"), hint)
}

pub(super) fn storage_error(cause: impl Into<redb::Error>) -> Error {
    use io::ErrorKind::{InvalidData, UnexpectedEof};

    match cause.into() {
        cause @ (redb::Error::Corrupted(_) | redb::Error::TableTypeMismatch(_)) => damaged(&cause),
        redb::Error::Io(cause) if matches!(cause.kind(), InvalidData | UnexpectedEof) => {
            damaged(&cause)
        }
        cause => {
            let hint = "Check the free space and permissions of docket's state folder, and \
                        try again.";
            Error::new(ErrorCode::Index, format!("cannot use the index: {cause}"), hint)
        }
    }
}
