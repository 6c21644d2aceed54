//! Writes live content as a tree. `ContentReader.java` draws the layout and gives it meaning.

use crate::codec::{carried, split_name};
use yrs::branch::{Branch, BranchPtr};
use yrs::encoding::write::Write;
use yrs::types::TypeRef;
use yrs::{Any, Array, ArrayRef, Map, MapRef, Out, ReadTxn, Text, TextRef};

const STRING: u8 = 4;
const TYPE: u8 = 7;
const VALUE: u8 = 8;
const FIRST_VALUE_TAG: u8 = 116;

pub fn roots(txn: &impl ReadTxn, out: &mut Vec<u8>) {
    entries(txn, txn.root_refs().collect(), out);
}

pub fn node(txn: &impl ReadTxn, content: &Out, out: &mut Vec<u8>) {
    out.extend(kind(content));
    match content {
        Out::Any(Any::String(text)) => out.write_string(text),
        Out::Any(any) => match carried(any) {
            value @ [FIRST_VALUE_TAG..=u8::MAX, ..] => out.write_buf(value),
            tagged => out.write_buf(&tagged[1..]),
        },
        _ => shared_type(txn, branch(content), out),
    }
}

/// The content ref, and then the type ref of a type.
pub fn kind(content: &Out) -> Vec<u8> {
    match content {
        Out::Any(Any::String(_)) => vec![STRING],
        Out::Any(any) => match carried(any)[0] {
            FIRST_VALUE_TAG.. => vec![VALUE],
            content_ref => vec![content_ref],
        },
        _ => match branch(content).type_ref() {
            TypeRef::XmlElement(tagged) => vec![TYPE, split_name(tagged).0],
            other => vec![TYPE, other.kind()],
        },
    }
}

fn branch(content: &Out) -> &Branch {
    content.try_branch().expect("yrs sees no subdocuments")
}

/// The outline has bounded the depth of this recursion.
fn shared_type(txn: &impl ReadTxn, branch: &Branch, out: &mut Vec<u8>) {
    if let TypeRef::XmlElement(tagged) = branch.type_ref() {
        out.write_string(split_name(tagged).1);
    }
    let branch = BranchPtr::from(branch);
    entries(txn, MapRef::from(branch).iter(txn).collect(), out);
    let (items, whole) = list(txn, branch);
    out.write_u8(whole.into());
    out.write_var(items.len());
    for item in &items {
        node(txn, item, out);
    }
}

fn entries(txn: &impl ReadTxn, entries: Vec<(&str, Out)>, out: &mut Vec<u8>) {
    out.write_var(entries.len());
    for (key, content) in &entries {
        out.write_string(key);
        node(txn, content, out);
    }
}

/// A type's list, and whether that is all of it. Read as a text it lacks values, and read as an
/// array it garbles strings. Only Yjs 14 puts both in one list, which Java then reads from the
/// state.
fn list(txn: &impl ReadTxn, branch: BranchPtr) -> (Vec<Out>, bool) {
    let chunks = TextRef::from(branch).diff(txn, |_| ());
    let items: Vec<Out> = chunks.into_iter().map(|chunk| chunk.insert).collect();
    let length = |item: &Out| match item {
        Out::Any(Any::String(text)) => text.encode_utf16().count(),
        _ => 1,
    };
    let whole = items.iter().map(length).sum::<usize>() == branch.len() as usize;
    let is_string = |item: &Out| matches!(item, Out::Any(Any::String(_)));
    if whole || items.iter().any(is_string) {
        (items, whole)
    } else {
        (ArrayRef::from(branch).iter(txn).collect(), true)
    }
}
