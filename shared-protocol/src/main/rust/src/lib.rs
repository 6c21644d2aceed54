//! yrs behind a few coarse JNI calls, bytes in and bytes out. `Yrs.java` declares them.
//!
//! yrs trusts its input. Java hands over only updates that its scanner passed, that are complete,
//! and whose structs are all new. A handle has one owner, and is never used after `free`.

mod codec;
mod document;
mod export;
mod memory;

use document::Document;
use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::{JByteArray, JClass};
use jni::sys::jlong;
use jni::{Env, EnvUnowned};

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Jni(#[from] jni::errors::Error),
    #[error(transparent)]
    Decode(#[from] yrs::encoding::read::Error),
    #[error(transparent)]
    Apply(#[from] yrs::error::UpdateError),
    #[error(transparent)]
    Busy(#[from] yrs::TransactionAcqError),
    #[error("yrs did not apply the whole update")]
    Unapplied,
}

type Result<T> = std::result::Result<T, Error>;

/// Runs one call. An error or a panic reaches Java as a RuntimeException.
fn call<'local, T: Default>(
    mut env: EnvUnowned<'local>,
    work: impl FnOnce(&mut Env<'local>) -> Result<T>,
) -> T {
    let result = env.with_env(work).resolve::<ThrowRuntimeExAndDefault>();
    memory::publish();
    result
}

/// Answers `request` with bytes, and charges the document for the memory that stays behind.
fn ask<'local>(
    env: EnvUnowned<'local>,
    handle: jlong,
    request: JByteArray<'local>,
    answer: impl FnOnce(&Document, &[u8]) -> Result<Vec<u8>>,
) -> JByteArray<'local> {
    call(env, |env| {
        // SAFETY: the handle came from `create`, and only its owner's thread is using it.
        let document = unsafe { &mut *(handle as *mut Document) };
        let before = memory::unpublished();
        let array = {
            let bytes = answer(document, &env.convert_byte_array(&request)?)?;
            env.byte_array_from_slice(&bytes)?
        };
        document.bytes += memory::unpublished() - before;
        Ok(array)
    })
}

macro_rules! answers {
    ($($symbol:ident => $method:path,)*) => {$(
        #[unsafe(no_mangle)]
        extern "system" fn $symbol<'local>(
            env: EnvUnowned<'local>,
            _: JClass<'local>,
            handle: jlong,
            request: JByteArray<'local>,
        ) -> JByteArray<'local> {
            ask(env, handle, request, $method)
        }
    )*};
}

answers! {
    Java_io_elysion_realtime_shared_crdt_Yrs_apply => Document::apply,
    Java_io_elysion_realtime_shared_crdt_Yrs_diff => Document::diff,
    Java_io_elysion_realtime_shared_crdt_Yrs_text => Document::text,
    Java_io_elysion_realtime_shared_crdt_Yrs_read => Document::read,
    Java_io_elysion_realtime_shared_crdt_Yrs_kind => Document::kind,
}

#[unsafe(no_mangle)]
extern "system" fn Java_io_elysion_realtime_shared_crdt_Yrs_create(
    env: EnvUnowned,
    _: JClass,
) -> jlong {
    call(env, |_| {
        let before = memory::unpublished();
        let mut document = Box::new(Document::new());
        document.bytes = memory::unpublished() - before;
        Ok(Box::into_raw(document) as jlong)
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_io_elysion_realtime_shared_crdt_Yrs_free(
    env: EnvUnowned,
    _: JClass,
    handle: jlong,
) {
    call(env, |_| {
        // SAFETY: the handle came from `create`, and Java forgets it now.
        let document = unsafe { Box::from_raw(handle as *mut Document) };
        let bytes = document.bytes;
        drop(document);
        memory::freed(bytes);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_io_elysion_realtime_shared_crdt_Yrs_bytesOf(
    env: EnvUnowned,
    _: JClass,
    handle: jlong,
) -> jlong {
    // SAFETY: as in `ask`.
    call(env, |_| Ok(unsafe { &*(handle as *const Document) }.bytes))
}

#[unsafe(no_mangle)]
extern "system" fn Java_io_elysion_realtime_shared_crdt_Yrs_bytesInUse(
    env: EnvUnowned,
    _: JClass,
) -> jlong {
    call(env, |_| Ok(memory::in_use()))
}
