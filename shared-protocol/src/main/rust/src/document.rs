//! One yrs document. `Yrs.java` describes each request and its answer.

use crate::codec::{OpaqueDecoder, OpaqueEncoder};
use crate::{Error, Result, export};
use std::mem::ManuallyDrop;
use yrs::encoding::read::{Cursor, Read};
use yrs::updates::decoder::Decode;
use yrs::updates::encoder::{Encode, Encoder};
use yrs::{
    ClientID, Doc, GetString, Map, OffsetKind, Options, Out, ReadTxn, StateVector, Transact,
    TransactionMut, Update,
};

pub struct Document {
    doc: Doc,
    /// The memory that it holds.
    pub bytes: i64,
}

impl Document {
    pub fn new() -> Self {
        let doc = Doc::with_options(Options {
            offset_kind: OffsetKind::Utf16,
            cleanup_formatting: false,
            // The client id is never used, since Java writes every edit.
            ..Options::with_client_id(ClientID::new(0))
        });
        Self { doc, bytes: 0 }
    }

    /// Dropping a transaction commits it, and a second panic while unwinding would end the JVM. So a
    /// transaction that fails is leaked, and with it the document, which Java then abandons.
    fn write<T>(&self, work: impl FnOnce(&mut TransactionMut) -> Result<T>) -> Result<T> {
        let mut txn = ManuallyDrop::new(self.doc.try_transact_mut()?);
        let result = work(&mut txn)?;
        txn.commit();
        drop(ManuallyDrop::into_inner(txn));
        Ok(result)
    }

    pub fn apply(&self, update: &[u8]) -> Result<Vec<u8>> {
        let update = Update::decode(&mut OpaqueDecoder::new(update))?;
        let expected = update.insertions(true);
        self.write(|txn| {
            txn.apply_update(update)?;
            if txn.has_missing_updates() || *txn.insert_set() != expected {
                return Err(Error::Unapplied);
            }
            Ok(txn.delete_set().encode_v1())
        })
    }

    pub fn diff(&self, state_vector: &[u8]) -> Result<Vec<u8>> {
        let since = StateVector::decode_v1(state_vector)?;
        let mut encoder = OpaqueEncoder::default();
        self.doc.try_transact()?.encode_diff(&since, &mut encoder);
        Ok(encoder.to_vec())
    }

    pub fn text(&self, root: &[u8]) -> Result<Vec<u8>> {
        let txn = self.doc.try_transact()?;
        let text = txn.get_text(Cursor::new(root).read_string()?);
        Ok(text.map_or(vec![], |text| text.get_string(&txn).into_bytes()))
    }

    pub fn read(&self, path: &[u8]) -> Result<Vec<u8>> {
        let txn = self.doc.try_transact()?;
        let mut out = vec![];
        if path.is_empty() {
            export::roots(&txn, &mut out);
        } else if let Some(found) = find(&txn, path)? {
            export::node(&txn, &found, &mut out);
        }
        Ok(out)
    }

    pub fn kind(&self, path: &[u8]) -> Result<Vec<u8>> {
        let txn = self.doc.try_transact()?;
        Ok(find(&txn, path)?.map_or(vec![], |found| export::kind(&found)))
    }
}

/// The root that a path names, or the live entry of it if a key follows.
fn find(txn: &impl ReadTxn, path: &[u8]) -> Result<Option<Out>> {
    let mut path = Cursor::new(path);
    let root = path.read_string()?.to_owned();
    if !path.has_content() {
        return Ok(txn.get(root));
    }
    let key = path.read_string()?;
    Ok(txn.get_map(root).and_then(|map| map.get(txn, key)))
}
